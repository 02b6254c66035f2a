"""The grams member: gram Bayes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from textkin import parallel
from textkin.classify.members.base import Examples, Member, Training
from textkin.errors import require_intact
from textkin.files.container import State
from textkin.grams.weights import GramWeights
from textkin.kernels import Floats
from textkin.text.tokens import Tokens


@dataclass(frozen=True)
class GramsMember(Member):
    """Finds long telling phrases."""

    name = "grams"
    prior_weight = 0.1
    cost = 0.005
    trusted = False

    weights: GramWeights

    @classmethod
    def fit(cls, training: Training) -> tuple["GramsMember", Floats]:
        """Count anew for each fold, as the choice of grams depends on the labels too."""
        tokens, folds = training.tokens, training.folds
        held_out = np.empty((len(folds.held), training.classes), np.float32)

        def learn(without_fold: int) -> "GramsMember":
            seen = np.flatnonzero(folds.of_row != without_fold)
            labels = training.labels[seen]
            return cls(GramWeights.learn(tokens.take(seen), labels, training.classes, n_jobs=training.n_jobs))

        with parallel.progress("Fitting the grams member", folds.count + 1) as advance:
            for fold in range(folds.count):
                unseen = tokens.take(np.flatnonzero(folds.of_row == fold))
                held_out[folds.held_in(fold)] = learn(fold).scores((), unseen)
                advance(1)
            return learn(folds.count), held_out

    def scores(self, texts: Sequence[str], tokens: Tokens) -> Floats:
        """Each class's sum of gram weights. Grams overlap, so evidence grows only as the root of their number."""
        sums, matches = self.weights.sums(tokens)
        return np.asarray(sums / np.sqrt(1 + matches)[:, None], np.float32)

    def to_state(self) -> State:
        """What `from_state` needs."""
        return self.weights.to_state()

    @classmethod
    def from_state(cls, state: State, classes: int, examples: Examples | None) -> Self:
        """Rebuild and check what `to_state` gave."""
        weights = GramWeights.from_state(state)
        require_intact(weights.classes == classes, "its grams are for other classes")
        return cls(weights)
