"""The compression member: the nearest examples by gzip distance."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from textkin import parallel
from textkin.classify.members.base import Examples, Member, Training
from textkin.compression.classifier import CompressionClassifier
from textkin.errors import DamagedFileError
from textkin.files.container import State
from textkin.kernels import Floats
from textkin.text.tokens import Tokens

NEIGHBOURS = 8


class CompressionMember(Member):
    """Sees form and layout that tokens miss. It needs the training texts."""

    name = "compression"
    prior_weight = 2.0
    cost = 0.02
    trusted = False
    screened = True

    def __init__(self, examples: Examples, classes: int) -> None:
        self._labels, self._classes = examples.labels, classes
        search = CompressionClassifier(k=NEIGHBOURS, search="fast", n_jobs=1)
        # Only its neighbours are used, and a fold may hold a single class, so it gets made-up labels.
        self._search = search.fit(examples.texts, np.arange(len(examples.texts)) % 2)

    @classmethod
    def fit(cls, training: Training) -> tuple[Self, Floats]:
        """Search each fold's texts among the others."""
        examples, folds = training.examples, training.folds
        fold_of_example = folds.of_row[: len(examples.texts)]
        held_out = np.empty((len(folds.held), training.classes), np.float32)

        def score(fold: int) -> None:
            others = cls(examples.take(np.flatnonzero(fold_of_example != fold)), training.classes)
            held_out[folds.held_in(fold)] = others._votes(examples.take(np.flatnonzero(fold_of_example == fold)).texts)

        parallel.run(score, range(folds.count), training.n_jobs, "Fitting the compression member")
        return cls(examples, training.classes), held_out

    def scores(self, texts: Sequence[str], tokens: Tokens) -> Floats:
        """Each neighbour votes by how much nearer it is than the last of them."""
        return self._votes(texts)

    def _votes(self, texts: Sequence[str]) -> Floats:
        distances, neighbours = self._search.kneighbors(texts)
        votes = np.zeros((len(texts), self._classes), np.float32)
        np.add.at(votes, (np.arange(len(texts))[:, None], self._labels[neighbours]), distances[:, -1:] - distances)
        return votes

    def to_state(self) -> State:
        """Nothing: it is rebuilt from the model's examples."""
        return {}

    @classmethod
    def from_state(cls, state: State, classes: int, examples: Examples | None) -> Self:
        """Index the model's examples."""
        if examples is None:
            raise DamagedFileError("its examples are missing")
        return cls(examples, classes)
