"""Naming topics by their categories and words."""

import numpy as np
from scipy import sparse

from textkin.atlas.learning import WordCounts
from textkin.kernels import Floats, Ints
from textkin.text.ragged import owners

KEY_WORDS = 10
_WORDS_IN_NAME = 2
_MAX_CATEGORY_CHARACTERS = 60


def key_words(counts: WordCounts) -> list[list[str]]:
    """Each topic's most telling words: those that are common in it and rare elsewhere."""
    by_word = counts.by_topic.T.tocsr()
    topics = owners(by_word.indptr)
    rates = by_word.data / np.maximum(by_word.sum(axis=1), 1e-9)[topics]
    overall = (by_word.sum(axis=0) / by_word.sum())[by_word.indices]
    spellings = counts.words.spellings()
    return [[spellings[word] for word in row] for row in _best(by_word, rates * np.log(rates / overall), KEY_WORDS)]


def topic_names(
    memberships: sparse.csr_array, categories: list[str], topics: Ints, words: list[list[str]]
) -> list[str]:
    """Distinct names such as "Mammals (species, fur)". `memberships` has a row for each article of `topics`."""
    articles = np.arange(len(topics))
    overlap = sparse.csr_array((np.ones(len(topics)), (topics, articles))) @ memberships.astype(np.float64)
    # The best category holds much of the topic and little else.
    fit = overlap.data**2 / np.sqrt(overlap.sum(axis=0))[overlap.indices]
    names: dict[str, None] = {}
    for topic, best in enumerate(_best(overlap, fit, 1)):
        # Of a category written as a path, the last step says the most.
        category = categories[best[0]].rpartition(" / ")[2][:_MAX_CATEGORY_CHARACTERS]
        hints = [word for word in words[topic] if word not in category.casefold()]
        choices = [f"{category} ({', '.join(hints[:count])})" for count in range(_WORDS_IN_NAME, len(hints) + 1)]
        names[next(name for name in [*choices, category, f"{category} #{topic}"] if name not in names)] = None
    return list(names)


def _best(matrix: sparse.csr_array, scores: Floats, count: int) -> list[Ints]:
    """The columns of each row's best-scoring entries. `scores` lines up with the matrix's entries."""
    rows = [slice(matrix.indptr[row], matrix.indptr[row + 1]) for row in range(matrix.shape[0])]
    return [matrix.indices[row][np.argsort(-scores[row], kind="stable")[:count]] for row in rows]
