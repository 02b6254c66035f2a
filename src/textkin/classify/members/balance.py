"""The balance: a handicap on large classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from textkin.classify.members.base import Examples, Member, Training
from textkin.files.container import State, stored_array
from textkin.kernels import Floats
from textkin.text.tokens import Tokens


@dataclass(frozen=True)
class Balance(Member):
    """Regularised members favour large classes far more than their size warrants, and the blend learns by how much.

    It is weighed like a member, but reads no text, so users never see or choose it.
    """

    name = "balance"
    prior_weight = 0.9
    prior_spread = 0.9
    cost = 0.0
    trusted = True

    handicaps: Floats

    @classmethod
    def fit(cls, training: Training) -> tuple[Self, Floats]:
        """Folds keep the classes' proportions, so one handicap serves them all."""
        handicaps = -np.log(training.class_sizes, dtype=np.float32)
        return cls(handicaps), np.tile(handicaps, (len(training.folds.held), 1))

    def scores(self, texts: Sequence[str], tokens: Tokens) -> Floats:
        """The same for every text."""
        return np.broadcast_to(self.handicaps, (len(tokens), len(self.handicaps)))

    def to_state(self) -> State:
        """What `from_state` needs."""
        return {"handicaps": self.handicaps}

    @classmethod
    def from_state(cls, state: State, classes: int, examples: Examples | None) -> Self:
        """Rebuild and check what `to_state` gave."""
        return cls(stored_array(state, "handicaps", np.float32, classes))
