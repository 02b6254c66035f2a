"""Counting the words of articles that are already grouped into topics."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from textkin import parallel
from textkin.atlas.lexicon import are_words
from textkin.atlas.source import Source
from textkin.errors import TextkinError
from textkin.kernels import Ints
from textkin.text.characters import UNSPACED
from textkin.text.index import HashIndex
from textkin.text.ragged import owners
from textkin.text.sparse import Sparse, dampen
from textkin.text.tokens import Tokens, Words, concatenate_words, number_words, tokenise

MAX_WORDS = 400_000
_ARTICLES_PER_RARE_WORD = 25_000
_MIN_UNSPACED_SHARE = 0.02


@dataclass(frozen=True)
class WordCounts:
    """Words, commonest first, with how many articles have each, and a row of weighted counts for each topic."""

    words: Words
    articles: Ints
    by_topic: sparse.csr_array


def count_words(source: Source, articles: Ints, topics: Ints, abstracts: bool) -> WordCounts:
    """Read the articles topic by topic, so that a finished topic's counts are never touched again."""
    order = np.argsort(topics, kind="stable")
    index, new_words = HashIndex(), []
    article_counts = np.zeros(0, np.int64)
    finished, open_topic, last, done = [], sparse.csr_array((1, 0), dtype=np.float32), 0, 0
    with parallel.progress("Counting words", len(articles)) as advance:
        for tokens, counts in parallel.stream(_count, source.batches(articles[order], abstracts), source.n_jobs):
            numbers, words = number_words(tokens.words, index)
            new_words.append(words)
            if len(index) > len(article_counts):
                article_counts = np.pad(article_counts, (0, len(index)))
            article_counts[numbers] += np.bincount(counts.columns, minlength=len(numbers))
            rows = topics[order[done : done + len(tokens)]] - last
            cells = rows[owners(counts.offsets)].astype(np.int32), numbers[counts.columns]
            block = sparse.csr_array((counts.values, cells), shape=(rows[-1] + 1, len(index)))
            open_topic.resize(block.shape)
            block += open_topic
            finished.append(block[:-1])
            open_topic, last, done = block[-1:], last + rows[-1], done + len(tokens)
            advance(len(tokens))
    words = concatenate_words(new_words)
    kept = vocabulary(words, article_counts[: len(words)], min(3, 1 + len(articles) // _ARTICLES_PER_RARE_WORD))
    if not len(kept):
        raise TextkinError(f"the articles in {source.wiki.path} hold no words. Import articles with text.")
    finished.append(open_topic)
    for block in finished:
        block.resize((block.shape[0], len(words)))
    by_topic = sparse.vstack(finished, format="csr")
    finished.clear()
    return WordCounts(words.take(kept), article_counts[kept], by_topic[:, kept])


def vocabulary(words: Words, article_counts: Ints, fewest: int) -> Ints:
    """The numbers of the words that `fewest` articles have, commonest first."""
    usable = are_words(words) & (article_counts >= fewest)
    unspaced = words.kinds == UNSPACED
    # A wiki that only quotes names in Chinese would otherwise claim to know that language.
    if article_counts[unspaced].sum() < _MIN_UNSPACED_SHARE * article_counts.sum():
        usable &= ~unspaced
    numbers = np.flatnonzero(usable)
    return numbers[np.argsort(-article_counts[numbers], kind="stable")[:MAX_WORDS]]


def weighted_counts(tokens: Tokens) -> Sparse:
    """An article counts by the root of its length, so that a few long ones do not speak for their topic."""
    counts = dampen(tokens.word_counts())
    values, rows = counts.values * are_words(tokens.words)[counts.columns], owners(counts.offsets)
    values /= np.sqrt(np.maximum(np.bincount(rows, values), 1))[rows]
    return counts._replace(values=values)


def _count(texts: list[str]) -> tuple[Tokens, Sparse]:
    tokens = tokenise(texts)
    return tokens, weighted_counts(tokens)
