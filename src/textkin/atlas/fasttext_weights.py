"""Word weights from fastText. The atlas keeps only the weights, so using it needs no fastText."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse

from textkin import parallel
from textkin.atlas.source import Source
from textkin.kernels import Ints
from textkin.text.index import ABSENT, HashIndex
from textkin.text.tokens import Words

DIMENSIONS = 100
EPOCHS = 10
_WORDS_PER_EXAMPLE = 50
_ARTICLES_PER_BATCH = 2048
_WORDS_PER_BLOCK = 1024
_STRONG_WEIGHT = 4.0


def fasttext_weights(
    source: Source, articles: Ints, topics: Ints, words: Words, abstracts: bool
) -> Iterator[sparse.csr_array]:
    """Train text -> topic, and yield each word's logit for each topic, a block of words at a time."""
    import fasttext

    with tempfile.TemporaryDirectory() as folder, parallel.progress("Training fastText"):
        path = Path(folder, "examples.txt")
        with path.open("w") as file:
            file.writelines(_examples(source, articles, topics, HashIndex(words.hashes), abstracts))
        # Only one thread repeats.
        model = fasttext.train_supervised(
            str(path), dim=DIMENSIONS, epoch=EPOCHS, lr=0.5, loss="ns", neg=20, bucket=0, thread=1, verbose=0
        )
    inputs, outputs = np.zeros((len(words), DIMENSIONS)), np.zeros((topics.max() + 1, DIMENSIONS))
    for word, vector in zip(model.words, model.get_input_matrix(), strict=True):
        if word.isdecimal():
            inputs[int(word)] = vector
    outputs[[int(label.removeprefix("__label__")) for label in model.labels]] = model.get_output_matrix()
    outputs -= outputs.mean(axis=0)
    # Its logits have no natural scale, so bring them to the range of Bayes weights, which bytes hold well.
    scale = _STRONG_WEIGHT / max((inputs[:_WORDS_PER_BLOCK] @ outputs.T).max(axis=1).mean(), 1e-9)
    for span in parallel.spans(len(words), _WORDS_PER_BLOCK):
        yield sparse.csr_array(np.maximum(scale * inputs[span] @ outputs.T, 0))


def _examples(source: Source, articles: Ints, topics: Ints, index: HashIndex, abstracts: bool) -> Iterator[str]:
    """Short passages in random order, with words as their numbers, so that fastText sees our tokens."""
    chance = np.random.default_rng(0)
    order = chance.permutation(len(articles))
    for span in parallel.spans(len(order), _ARTICLES_PER_BATCH):
        tokens = source.openings(articles[order[span]], abstracts)
        lines = []
        texts = np.split(index.find(tokens.words.hashes)[tokens.ids], tokens.offsets[1:-1])
        for topic, text in zip(topics[order[span]], texts, strict=True):
            known = list(map(str, text[text != ABSENT].tolist()))
            passages = parallel.spans(len(known), _WORDS_PER_EXAMPLE)
            lines += [f"__label__{topic} {' '.join(known[passage])}\n" for passage in passages]
        yield from (lines[line] for line in chance.permutation(len(lines)))
