"""Classifying by which class's compressor codes a text in the fewest bits."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import softmax

from textkin import parallel
from textkin.compression.coding import add_code_lengths
from textkin.compression.examples import ExampleClassifier
from textkin.compression.priming import padded, prime
from textkin.kernels import Floats, Ints

# Taken at face value, code lengths are far too sure. Evidence is divided by this times the root of the text's bits.
_CAUTION = 0.5


class DictionaryClassifier(ExampleClassifier):
    """Prime a PPM compressor on each class's texts, and give a text the class that codes it shortest.

    The cost of a prediction follows the number of classes, not of examples.

    Parameters
    ----------
    n_jobs : int, optional
        Threads; all cores by default.

    Examples
    --------
    >>> texts = ["the striker scored a late goal", "the bank raised interest rates"]
    >>> DictionaryClassifier().fit(texts, ["sport", "money"]).predict(["two goals"]).tolist()
    ['sport']
    """

    kind = "dictionary"

    def __init__(self, n_jobs: int | None = None) -> None:
        self.n_jobs = n_jobs

    def code_lengths(self, X: Any) -> Floats:
        """Return the bits that each text (a row) takes, in lower case, under each of `classes_` (a column)."""
        batches = parallel.text_batches(self._query_rows(X))
        return np.concatenate(parallel.run(self._code_batch, batches, self.n_jobs, "Compressing texts"))

    def predict_proba(self, X: Any) -> Floats:
        """Return probabilities that fall with the bits needed to name a class and then code the text."""
        bits = self.code_lengths(X)
        caution = np.maximum(_CAUTION * np.sqrt(bits.min(axis=1, keepdims=True)), 1)
        return np.asarray(softmax(-np.log(2) * (bits + self.class_bits_) / caution, axis=1))

    def _code_batch(self, texts: Sequence[str]) -> Floats:
        bits = np.zeros((len(texts), len(self.classes_)))
        add_code_lengths(self.model_, *padded(texts), bits)
        return bits

    def _learn(self, texts: list[str], codes: Ints, class_count: int, added: bool) -> None:
        self.model_ = prime(texts, codes, class_count, self.n_jobs)
        with np.errstate(divide="ignore"):  # a class with no examples is never chosen
            self.class_bits_ = -np.log2(np.bincount(codes, minlength=class_count) / len(codes))
