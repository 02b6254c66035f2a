"""Finding each query's nearest examples. Of two at the same distance, the earlier is the nearer."""

from collections.abc import Callable, Iterator, Sequence
from numbers import Real
from typing import Any

import numpy as np

from textkin.compression.compressors import Compressor
from textkin.compression.distances import Corpus, Query
from textkin.compression.shortlist import GramIndex
from textkin.errors import TextkinError
from textkin.kernels import Floats, Ints

Similarity = Callable[[str, str], float]
Neighbours = tuple[Floats, Ints]

_SHORTLIST = 56
_SHORTLIST_PER_NEIGHBOUR = 4
_TRIAL = 4  # rows beyond k that are measured first, to learn which bounds rule a row out
_BOUNDS_PAY_FROM = 4  # times the rows of that trial


class CompressionSearch:
    """Nearest by compression distance: among all examples, or among a shortlist if `fast`."""

    def __init__(self, compressor: Compressor, fast: bool) -> None:
        self._corpus, self._fast = Corpus(compressor), fast
        self._index: GramIndex | None = None

    def extend(self, texts: list[str], n_jobs: int | None) -> None:
        """Catch up with `texts`, which begin with those already held."""
        self._corpus.add(texts[len(self._corpus) :], n_jobs, "Preparing examples")
        self._index = GramIndex(texts, self._corpus.sizes) if self._fast and len(texts) > _SHORTLIST else None

    def effort(self, k: int) -> int:
        """Roughly the work of one query, in pairs of the deflate kernel."""
        return self._corpus.effort(self._candidates(k))

    def _candidates(self, k: int) -> int:
        return min(len(self._corpus), _SHORTLIST + _SHORTLIST_PER_NEIGHBOUR * k) if self._fast else len(self._corpus)

    def nearest(self, texts: Sequence[str], k: int) -> Iterator[Neighbours]:
        """Yield the distances and rows of each text's `k` nearest examples."""
        count = self._candidates(k)
        shortlist = self._index.shortlister(count) if self._index and count < len(self._corpus) else None
        for query in self._corpus.queries(texts):
            rows = shortlist(query.data, int(query.chunk_sizes.sum())) if shortlist else np.arange(count)
            if self._corpus.compressor.has_bounds and count >= _BOUNDS_PAY_FROM * (k + _TRIAL):
                yield _smallest(*_contenders(query, rows, k), k)
            else:
                yield _smallest(query.distances(rows), rows, k)


class SimilaritySearch:
    """Nearest by a user's function. The distance is its value, negated."""

    def __init__(self, similarity: Similarity) -> None:
        self._similarity = similarity
        self._texts: list[str] = []

    def extend(self, texts: list[str], n_jobs: int | None) -> None:
        """Catch up with `texts`."""
        self._texts = texts

    def effort(self, k: int) -> int:
        """Roughly the work of one query, in pairs of the deflate kernel."""
        return len(self._texts)

    def nearest(self, texts: Sequence[str], k: int) -> Iterator[Neighbours]:
        """Yield the distances and rows of each text's `k` nearest examples."""
        for text in texts:
            distances = np.array([_negated(self._similarity(text, example)) for example in self._texts])
            yield _smallest(distances, np.arange(len(distances)), k)


def _negated(similarity: Any) -> float:
    if not isinstance(similarity, Real | np.bool_) or similarity != similarity:
        shown = "NaN" if isinstance(similarity, Real) else f"a {type(similarity).__name__}"
        raise TextkinError(f"the similarity function returned {shown}. Make it return a number for every pair.")
    return 0.0 - float(similarity)


def _contenders(query: Query, rows: Ints, k: int) -> Neighbours:
    """Measure only the rows whose lower bound is within the distances of `k` others."""
    bounds = query.bounds(rows)
    # A pair that has no useful bound would sort first, though it is no likelier to be near.
    trial = np.where(bounds > 0, bounds, np.inf).argpartition(k + _TRIAL)[: k + _TRIAL]
    tried = rows[trial]
    distances = query.distances(tried)
    bounds[trial] = np.inf
    others = rows[bounds <= np.sort(distances)[k - 1]]
    if not len(others):
        return distances, tried
    return np.concatenate([distances, query.distances(others)]), np.concatenate([tried, others])


def _smallest(distances: Floats, rows: Ints, k: int) -> Neighbours:
    order = np.lexsort((rows, distances))[:k]
    return distances[order], rows[order]
