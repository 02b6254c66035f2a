"""Naming topics by their categories and words."""

import textwrap
from collections.abc import Iterable

import numpy as np
from scipy import sparse

from textkin.atlas.counting import WordCounts
from textkin.kernels import Floats, Ints

KEY_WORDS = 10
_WORDS_IN_NAME = 2
_MAX_CATEGORY_CHARACTERS = 60
_MIN_CATEGORY_SHARE = 0.2
_SMALLEST_TELLING_RATIO = 4


def key_words(counts: WordCounts, rates: Floats) -> list[list[str]]:
    """Each topic's most telling words: those that are common in it, against their `rates` in the whole wiki."""
    spellings, matrix = counts.words.spellings(), counts.by_topic
    chosen = []
    for start, stop in zip(matrix.indptr[:-1], matrix.indptr[1:], strict=True):
        words, here = matrix.indices[start:stop], matrix.data[start:stop] / matrix.data[start:stop].sum()
        telling = here * np.log(here / rates[words] / _SMALLEST_TELLING_RATIO)
        chosen.append([spellings[word] for word in words[np.argsort(-telling, kind="stable")[:KEY_WORDS]]])
    return chosen


def topic_names(
    memberships: sparse.csr_array, categories: list[str], topics: Ints, words: list[list[str]]
) -> list[str]:
    """Names such as "Mammals (species, fur)", or words alone where no category holds much of the topic.

    `memberships` has a row for each article of `topics`.
    """
    sizes = np.bincount(topics)
    overlap = sparse.csr_array((np.ones(len(topics), np.float32), (topics, np.arange(len(topics))))) @ memberships
    # The best category holds much of the topic and little else.
    fit = overlap.data**2 / np.sqrt(overlap.sum(axis=0))[overlap.indices]
    names = []
    for topic, (start, stop) in enumerate(zip(overlap.indptr[:-1], overlap.indptr[1:], strict=True)):
        large = start + np.flatnonzero(overlap.data[start:stop] >= _MIN_CATEGORY_SHARE * sizes[topic])
        if not len(large):
            names.append(", ".join(words[topic][: _WORDS_IN_NAME + 2]) or "unnamed")
            continue
        # Of a category written as a path, the last step says the most.
        category = categories[overlap.indices[large[fit[large].argmax()]]].rpartition(" / ")[2]
        category = textwrap.shorten(category, _MAX_CATEGORY_CHARACTERS, placeholder="...")
        hints = [word for word in words[topic] if word not in category.casefold()][:_WORDS_IN_NAME]
        names.append(f"{category} ({', '.join(hints)})" if hints else category)
    return distinct(names)


def distinct(names: Iterable[str]) -> list[str]:
    """Number the repeats of a name."""
    taken: dict[str, None] = {}
    for name in names:
        choices = (f"{name} #{number}" if number > 1 else name for number in range(1, len(taken) + 2))
        taken[next(choice for choice in choices if choice not in taken)] = None
    return list(taken)
