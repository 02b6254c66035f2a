"""Learning a layer: which words mark each topic, and what the topics are called."""

from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
from scipy import sparse

from textkin import parallel
from textkin.atlas.counting import WordCounts, count_words
from textkin.atlas.fasttext_weights import fasttext_weights
from textkin.atlas.lexicon import Lexicon
from textkin.atlas.naming import key_words, topic_names
from textkin.atlas.source import Source
from textkin.atlas.space import WEIGHT_STEP, Layer, Topics, TopicSpace
from textkin.atlas.translation import learn_translation
from textkin.errors import TextkinError, install_hint
from textkin.kernels import Floats, Ints
from textkin.text.ragged import offsets_of, owners, spread

TOPIC_MODELS = ("bayes", "fasttext")
TOPICS_PER_WORD = 64
SMOOTHING, REFINED_SMOOTHING = 3.0, 15.0
"""Each topic is mixed with this many average topics' worth of the whole wiki's words. Refined topics are smaller."""

_WORDS_PER_BLOCK = 4096
_CENTRE_SAMPLE, _PAIR_SAMPLE = 3000, 500


def check_topic_model(name: str) -> None:
    """Refuse an unknown topic model, or one that is not installed, before any long work."""
    if name not in TOPIC_MODELS:
        raise TextkinError(f"the topic model cannot be {name!r}. Choose {' or '.join(TOPIC_MODELS)}.")
    if name == "fasttext" and not find_spec("fasttext"):
        raise TextkinError(f"the topic model fasttext needs an extra. {install_hint('fasttext')}")


def learn_topics(
    source: Source, articles: Ints, topics: Ints, lexicon: Lexicon | None, abstracts: bool, model: str = "bayes"
) -> Topics:
    """Learn from articles and the topic of each. Without a `lexicon`, one is made from them."""
    counts = count_words(source, articles, topics, abstracts)
    smoothing = SMOOTHING if lexicon is None else REFINED_SMOOTHING
    lexicon, numbers = (lexicon or _new_lexicon(source, counts, len(articles), abstracts)).including(
        counts.words.hashes
    )
    rates = lexicon.rates[numbers]
    if model == "bayes":
        blocks = _bayes_weights(counts, rates, smoothing)
    else:
        blocks = fasttext_weights(source, articles, topics, counts.words, abstracts)
    weights = sparse.vstack([_strongest(block) for block in blocks], format="csr")
    order = np.argsort(numbers)
    weights, lengths = weights[order], np.zeros(len(lexicon.hashes), np.int64)
    lengths[numbers[order]] = np.diff(weights.indptr)
    centres = np.zeros((len(lexicon.languages), weights.shape[1]), np.float32)
    layer = Layer(weights.data, weights.indices.astype(np.uint16), offsets_of(lengths), centres)
    layer = replace(layer, centres=_centres(TopicSpace(lexicon, [layer]), source, articles, abstracts))
    words = key_words(counts, rates)
    names = topic_names(source.memberships(articles), source.categories, topics, words)
    return Topics(TopicSpace(lexicon, [layer]), names, words)


def _new_lexicon(source: Source, counts: WordCounts, articles: int, abstracts: bool) -> Lexicon:
    totals = counts.by_topic.sum(axis=0, dtype=np.float64)
    rates, rarity = totals / totals.sum(), np.log((articles + 1) / counts.articles)
    main = Lexicon([source.language], counts.words.hashes, rates.astype(np.float32), rarity.astype(np.float32), [])
    translations = []
    for language, pairs in source.pairs.items():
        with parallel.progress(f"Learning the words of {language}"):
            translations.append(learn_translation(source, pairs, main, abstracts))
    return replace(main, languages=[source.language, *source.pairs], translations=translations)


def _bayes_weights(counts: WordCounts, rates: Floats, smoothing: float) -> Iterator[sparse.csr_array]:
    """Yield log(P(word | topic) / P(word)) for a block of words at a time."""
    sizes = counts.by_topic.sum(axis=1, dtype=np.float64)
    imagined = smoothing * sizes.mean()
    by_word = counts.by_topic.T.tocsr()
    for span in parallel.spans(len(rates), _WORDS_PER_BLOCK):
        block = by_word[span]
        overall = rates[span][owners(block.indptr)]
        block.data = np.log((block.data + imagined * overall) / (sizes[block.indices] + imagined) / overall)
        yield block


def _strongest(weights: sparse.csr_array) -> sparse.csr_array:
    """Keep each word's highest positive weights, as bytes."""
    words = owners(weights.indptr)
    levels = np.clip(np.rint(weights.data / WEIGHT_STEP), 0, 255).astype(np.uint8)
    rank = np.empty(len(words), np.int64)
    rank[np.lexsort((-weights.data, words))] = np.arange(len(words)) - weights.indptr[words]
    kept = (rank < TOPICS_PER_WORD) & (levels > 0)
    return sparse.csr_array((levels[kept], (words[kept], weights.indices[kept])), shape=weights.shape)


def _centres(uncentred: TopicSpace, source: Source, articles: Ints, abstracts: bool) -> Floats:
    """The articles' mean direction, moved for each other language by what translation does to a text's direction."""

    def mean(sample: Ints, language: int) -> Floats:
        return np.asarray(uncentred.vectors(source.openings(sample, abstracts), language).mean(axis=0))

    languages = uncentred.lexicon.languages
    centres = np.tile(mean(spread(articles, _CENTRE_SAMPLE), 0), (len(languages), 1))
    for number, language in enumerate(languages):
        if number and language in source.pairs:
            pairs = spread(source.pairs[language], _PAIR_SAMPLE)
            centres[number] += mean(pairs[:, 0], number) - mean(pairs[:, 1], 0)
    return centres
