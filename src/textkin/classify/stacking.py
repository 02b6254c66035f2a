"""From out-of-fold scores to a blend and a stacker, and a score that holds both of them out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textkin import parallel
from textkin.classify.blend import Contests, Weights, blend
from textkin.classify.members.base import Member, Training
from textkin.classify.stacker import Contenders, Stacker
from textkin.estimator.corpus import softmax
from textkin.kernels import Array, Floats, Ints

MIN_STACKER_ROWS = 100
STACKER_COST = 0.005
"""The share of the held-out loss that the stacker must save."""

_LIKELY, _BEYOND_DOUBT = 1, 4  # standard errors


@dataclass(frozen=True)
class Outcome:
    """The truth, a prediction and a log loss for each held row."""

    truth: Ints
    predicted: Ints
    losses: Floats

    @property
    def accuracy(self) -> float:
        """From 0 to 1."""
        return float(np.mean(self.predicted == self.truth))


@dataclass(frozen=True)
class Stacking:
    """The members' out-of-fold scores, and the models that can be fitted on them."""

    training: Training
    members: Sequence[Member]
    scores: Mapping[str, Floats]

    @cached_property
    def truth(self) -> Ints:
        """The label of each held row."""
        return self.training.labels[self.training.folds.held]

    @cached_property
    def contests(self) -> Contests:
        """The scores in the form that blends are fitted on."""
        return Contests.of(self.members, self.scores, self.truth, self.training.classes)

    def cross_validate(self, candidates: set[str], forced: set[str], with_trees: bool = False) -> list[Outcome]:
        """Choose members, weigh them and grow trees without each fold, and predict it.

        Returns the outcome of the blend and, `with_trees`, that of the stacker.
        """
        members = [member for member in self.members if member.name in candidates]
        fold_of_row, contests = self.training.folds.stack_fold, self.contests
        outcomes = [
            Outcome(self.truth, np.empty_like(self.truth), np.empty(len(self.truth))) for _ in range(1 + with_trees)
        ]

        def predict(fold: int) -> None:
            unseen = fold_of_row == fold
            weights = contests.take(~unseen).choose(members, forced)
            contenders = self._contenders(weights, unseen)
            stackers = [None, self.grow_trees(weights, ~unseen)] if with_trees else [None]
            for outcome, stacker in zip(outcomes, stackers, strict=True):
                chances = stacker.correct(contenders) if stacker else contenders.chances
                outcome.predicted[unseen] = chances.argmax(axis=1)
                outcome.losses[unseen] = -np.log(chances[np.arange(len(chances)), self.truth[unseen]] + 1e-12)

        parallel.run(predict, np.unique(fold_of_row).tolist(), self.training.n_jobs, "Stacking" if with_trees else None)
        return outcomes

    def grow_trees(self, weights: Weights, rows: Array | slice = slice(None)) -> Stacker | None:
        """Grow the stacker on some of the held rows."""
        return Stacker.grow(self._contenders(weights, rows), self.truth[rows])

    def _contenders(self, weights: Weights, rows: Array | slice) -> Contenders:
        scores = {name: self.scores[name][rows] for name in weights}
        census = self.training.tokens.census[self.training.folds.held[rows]]
        return Contenders.of(softmax(blend(scores, weights, self.training.classes)), scores, census)


def stacker_earns_its_cost(blended: Outcome, stacked: Outcome) -> bool:
    """Whether the trees lower the loss by more than their cost: beyond doubt, or likely and with more rows right."""
    savings = blended.losses - stacked.losses
    wins = (stacked.predicted == stacked.truth).astype(int) - (blended.predicted == blended.truth)
    doubt = _LIKELY if wins.sum() > np.sqrt(np.abs(wins).sum()) / 2 else _BEYOND_DOUBT
    return bool(savings.mean() - doubt * savings.std() / np.sqrt(len(savings)) > STACKER_COST * blended.losses.mean())
