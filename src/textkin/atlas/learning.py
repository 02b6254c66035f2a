"""Learning which words mark each topic, from articles that are already grouped."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from textkin import parallel
from textkin.atlas.topics import WEIGHT_STEP, TopicModel, are_words
from textkin.errors import TextkinError
from textkin.kernels import Floats, Ints
from textkin.text.characters import UNSPACED
from textkin.text.index import HashIndex
from textkin.text.ragged import offsets_of, owners
from textkin.text.sparse import dampen
from textkin.text.tokens import Tokens, Words, concatenate_words, number_words, tokenise

MAX_WORDS = 400_000
TOPICS_PER_WORD = 64
SMOOTHING = 3.0
"""Each topic is mixed with this many average topics' worth of the whole wiki's words."""

_BATCH_CHARACTERS = 1 << 22
_ARTICLES_PER_RARE_WORD = 25_000
_MIN_UNSPACED_SHARE = 0.02


@dataclass(frozen=True)
class WordCounts:
    """Words, the share of articles that have each, and their weighted counts by topic."""

    words: Words
    article_shares: Floats
    by_topic: sparse.csr_array


def count_words(texts: Iterable[str], topics: Ints, n_jobs: int | None) -> WordCounts:
    """Count the words of each topic, in one pass. `topics` has the topic of each text."""
    index, new_words = HashIndex(), []
    by_topic = sparse.csr_array((0, int(topics.max()) + 1), dtype=np.float32)
    article_counts = np.zeros(0, np.int64)
    done = 0
    with parallel.progress("Counting words", len(topics)) as advance:
        for tokens in parallel.stream(tokenise, _batches(texts), n_jobs):
            numbers, words = number_words(tokens.words, index)
            new_words.append(words)
            values, columns, offsets = dampen(tokens.word_counts())
            values *= are_words(tokens.words)[columns]
            rows, columns = owners(offsets), numbers[columns]
            # An article counts by the root of its length, so that a few long ones do not speak for their topic.
            values /= np.sqrt(np.maximum(np.bincount(rows, values), 1))[rows]
            by_topic.resize((len(index), by_topic.shape[1]))
            by_topic += sparse.csr_array((values, (columns, topics[done + rows])), shape=by_topic.shape)
            earlier, article_counts = article_counts, np.bincount(columns, minlength=len(index))
            article_counts[: len(earlier)] += earlier
            done += len(tokens)
            advance(len(tokens))
    words = concatenate_words(new_words)
    kept = _vocabulary(words, article_counts, len(topics))
    return WordCounts(words.take(kept), article_counts[kept] / (len(topics) + 1), by_topic[kept])


def learn_topics(counts: WordCounts, sample: Tokens) -> TopicModel:
    """Weigh each word by max(0, log(P(word | topic) / P(word))). The texts of `sample` set the centre."""
    by_topic = counts.by_topic.astype(np.float64)
    words, topics = owners(by_topic.indptr), by_topic.indices
    topic_sizes = by_topic.sum(axis=0)
    overall = (by_topic.sum(axis=1) / topic_sizes.sum())[words]
    imagined = SMOOTHING * topic_sizes.mean()
    weights = np.log((by_topic.data + imagined * overall) / (topic_sizes[topics] + imagined) / overall)
    levels = np.clip(np.rint(weights / WEIGHT_STEP), 0, 255).astype(np.uint8)
    rank = np.empty(len(words), np.int64)
    rank[np.lexsort((-weights, words))] = np.arange(len(words)) - by_topic.indptr[words]
    kept = (rank < TOPICS_PER_WORD) & (levels > 0)
    model = TopicModel(
        hashes=counts.words.hashes,
        rarity=-np.log(counts.article_shares).astype(np.float32),
        levels=levels[kept],
        topics=topics[kept].astype(np.uint16),
        offsets=offsets_of(np.bincount(words[kept], minlength=len(counts.words))),
        centre=np.zeros(len(topic_sizes), np.float32),
    )
    return replace(model, centre=model.vectors(sample).mean(axis=0))


def _batches(texts: Iterable[str]) -> Iterator[Sequence[str]]:
    batch, characters = [], 0
    for text in texts:
        batch.append(text)
        characters += len(text)
        if characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    yield batch


def _vocabulary(words: Words, article_counts: Ints, articles: int) -> Ints:
    """The numbers of the words worth keeping, commonest first."""
    usable = are_words(words) & (article_counts > min(2, articles // _ARTICLES_PER_RARE_WORD))
    unspaced = words.kinds == UNSPACED
    # A wiki that only quotes names in Chinese would otherwise claim to know that language.
    if article_counts[unspaced].sum() < _MIN_UNSPACED_SHARE * article_counts.sum():
        usable &= ~unspaced
    if not usable.any():
        raise TextkinError("the wiki's articles hold no words. Import articles with text.")
    numbers = np.flatnonzero(usable)
    return numbers[np.argsort(-article_counts[numbers], kind="stable")[:MAX_WORDS]]
