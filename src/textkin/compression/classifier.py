"""Nearest neighbours by compression."""

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from textkin.compression.compressors import Compress, find_compressor
from textkin.compression.distances import in_batches
from textkin.compression.examples import ExampleClassifier
from textkin.compression.search import CompressionSearch, Similarity, SimilaritySearch
from textkin.errors import TextkinError
from textkin.files.container import State
from textkin.kernels import Floats, Ints

_TIE_BREAK = 1e-9  # of one vote


class CompressionClassifier(ExampleClassifier):
    """Give a text the label of the examples that it compresses best with.

    Parameters
    ----------
    k : int or float
        How many of the nearest examples vote: a count, or a share of them below 1. A tied vote goes to the label with
        the nearest example.
    compressor : str or function
        "gzip", "zlib", "zstd", "bz2", "lzma", or a function from bytes to compressed bytes.
    search : str
        "exact" finds the true nearest. "fast" measures only a shortlist of examples that share rare grams.
    similarity : function, optional
        `similarity(query, example)`, higher meaning closer, in place of compression.
    n_jobs : int, optional
        Threads; all cores by default.

    Examples
    --------
    >>> texts = ["the striker scored a late goal", "the bank raised interest rates"]
    >>> CompressionClassifier().fit(texts, ["sport", "money"]).predict(["interest rates fell"]).tolist()
    ['money']
    """

    kind = "compression"

    def __init__(
        self,
        k: float = 1,
        compressor: str | Compress = "gzip",
        search: str = "exact",
        similarity: Similarity | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.compressor = compressor
        self.search = search
        self.similarity = similarity
        self.n_jobs = n_jobs

    def kneighbors(self, X: Any, n_neighbors: float | None = None) -> tuple[Floats, Ints]:
        """Return the distances and training rows of each text's nearest examples: `n_neighbors` of them, or `k`.

        The nearest comes first, and the earlier row among equals. With `similarity`, a distance is its negated value.
        """
        texts = self._query_rows(X)
        k = _neighbour_count(self.k if n_neighbors is None else n_neighbors, len(self.texts_))
        distances, rows = np.empty((len(texts), k)), np.empty((len(texts), k), np.int64)

        def note(at: int, their_distances: Floats, their_rows: Ints) -> None:
            distances[at], rows[at] = their_distances, their_rows

        self._visit_neighbours(texts, k, note)
        return distances, rows

    def predict_proba(self, X: Any) -> Floats:
        """Return each class's share of the vote. The winner of a tie leads by a hair."""
        texts = self._query_rows(X)
        shares = np.empty((len(texts), len(self.classes_)))

        def vote(at: int, _: Floats, rows: Ints) -> None:
            codes = self.codes_[rows]
            votes = np.bincount(codes, minlength=len(self.classes_)).astype(float)
            leading = votes == votes.max()
            if np.count_nonzero(leading) > 1:
                votes[codes[leading[codes].argmax()]] += _TIE_BREAK
            shares[at] = votes / votes.sum()

        self._visit_neighbours(texts, _neighbour_count(self.k, len(self.texts_)), vote)
        return shares

    def _visit_neighbours(self, texts: list[str], k: int, visit: Callable[[int, Floats, Ints], None]) -> None:
        def search(span: slice) -> None:
            for at, (distances, rows) in enumerate(self.search_.nearest(texts[span], k), span.start):
                visit(at, distances, rows)

        # Threads would only take turns at a Python function, which need not be safe for them.
        threads = self.n_jobs if self.similarity is None else 1
        in_batches(search, len(texts), self.search_.effort(k), threads)

    def _learn(self, texts: list[str], codes: Ints, class_count: int, added: bool) -> None:
        _neighbour_count(self.k, len(texts))
        settings = (self.compressor, self.search, self.similarity)
        search = self.search_ if added and settings == self._search_settings else self._new_search()
        search.extend(texts, self.n_jobs)
        self.search_: CompressionSearch | SimilaritySearch = search
        self._search_settings: tuple[object, ...] = settings

    def _new_search(self) -> CompressionSearch | SimilaritySearch:
        if self.search not in ("exact", "fast"):
            raise TextkinError(f"search (--search) cannot be {self.search!r}. Choose exact or fast.")
        if self.similarity is None:
            return CompressionSearch(find_compressor(self.compressor), fast=self.search == "fast")
        if not callable(self.similarity):
            raise TextkinError(f"similarity cannot be {self.similarity!r}. Give a function of two texts.")
        if (self.compressor, self.search) != ("gzip", "exact"):
            raise TextkinError("similarity takes the place of compression. Leave out compressor and search.")
        return SimilaritySearch(self.similarity)

    def _settings(self) -> State:
        for name in ("compressor", "similarity"):
            if callable(getattr(self, name)):
                raise TextkinError(
                    f"cannot save a model whose {name} is a function, as a saved file holds no code. "
                    "Use pickle, or a compressor by name."
                )
        return super()._settings()


def _neighbour_count(k: Any, examples: int) -> int:
    """Turn a count or a share into a number from 1 to `examples`."""
    number = float(k) if isinstance(k, Real) and not isinstance(k, bool) else 0.0
    if not (0 < number < 1 or (number >= 1 and number.is_integer())):
        raise TextkinError(f"k (--k) cannot be {k!r}. Give a whole number of examples, or a share between 0 and 1.")
    return min(max(round(number * examples if number < 1 else number), 1), examples)
