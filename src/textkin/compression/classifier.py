"""Nearest neighbours by compression."""

import gzip
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from textkin import parallel
from textkin.compression.stored import encode, pack_texts, unpack_texts
from textkin.estimator.base import Classifier
from textkin.files.container import State, stored_array
from textkin.kernels import Floats, Ints


class CompressionClassifier(Classifier):
    """Give a text the label of the examples that it compresses best with."""

    kind = "compression"

    def __init__(
        self,
        k: float = 1,
        compressor: str = "gzip",
        search: str = "exact",
        similarity: Callable[[str, str], float] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.compressor = compressor
        self.search = search
        self.similarity = similarity
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        """Keep the examples."""
        self.texts_, classes, self.codes_ = self._training_rows(X, y)
        self.classes_ = classes
        return self

    def kneighbors(self, X: Any) -> tuple[Floats, Ints]:
        """Return the distances and row numbers of each text's nearest examples, nearest first."""
        queries, examples = encode(self._query_rows(X)), encode(self.texts_)
        sizes = np.array([len(gzip.compress(example)) for example in examples])

        def measure(query: bytes) -> Floats:
            alone = len(gzip.compress(query))
            together = np.array([len(gzip.compress(query + b" " + example)) for example in examples])
            return np.asarray((together - np.minimum(alone, sizes)) / np.maximum(alone, sizes))

        distances = np.array(parallel.run(measure, queries, self.n_jobs)).reshape(len(queries), len(examples))
        nearest = distances.argsort(axis=1, kind="stable")[:, : int(self.k)]
        return np.take_along_axis(distances, nearest, axis=1), nearest

    def predict_proba(self, X: Any) -> Floats:
        """Return each class's share of the vote."""
        codes = self.codes_[self.kneighbors(X)[1]]
        return np.asarray((codes[:, :, None] == np.arange(len(self.classes_))).mean(axis=1))

    def _state(self) -> State:
        return {"texts": pack_texts(self.texts_), "codes": self.codes_}

    def _restore(self, state: State) -> None:
        self.texts_ = unpack_texts(state["texts"])
        self.codes_ = stored_array(state, "codes", np.int32, len(self.texts_), below=len(self.classes_))
