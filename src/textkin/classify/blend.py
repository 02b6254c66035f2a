"""The blend: a weighted sum of the members' scores, and the choice of which members are worth their cost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from textkin.classify.members.base import Member
from textkin.estimator.corpus import softmax
from textkin.kernels import Array, Floats, Ints

SHARED_SPREAD = 0.7
"""The prior standard deviation of the logarithm of a factor on all weights together."""

_CONTENDERS = 12
_STANDARD_ERRORS_TO_JOIN, _STANDARD_ERRORS_TO_LEAVE = 2.0, 1.0

Weights = dict[str, float]


def blend(scores: Mapping[str, Floats], weights: Weights, classes: int) -> Floats:
    """Return logits, for each text and class."""
    return np.asarray(sum(weight * scores[name][:, :classes].astype(np.float64) for name, weight in weights.items()))


def prior_weights(members: Sequence[Member]) -> Weights:
    """The weights before any data is seen."""
    return {member.name: member.prior_weight for member in members}


@dataclass(frozen=True)
class Contests:
    """Each member's held-out scores for each row's right class, first, and its likeliest rivals, less the first's.

    The other classes barely touch the loss, and without them a fit costs the same for any number of classes.
    """

    gaps: dict[str, Floats]

    @classmethod
    def of(cls, members: Sequence[Member], scores: Mapping[str, Floats], labels: Ints, classes: int) -> Self:
        """Pick the rivals by the prior blend."""
        logits = blend(scores, prior_weights(members), classes)
        logits[np.arange(len(labels)), labels] = np.inf
        contenders = np.argsort(-logits, axis=1, kind="stable")[:, :_CONTENDERS]
        chosen = {name: np.take_along_axis(matrix, contenders, axis=1).T for name, matrix in scores.items()}
        return cls({name: np.ascontiguousarray(matrix - matrix[0]) for name, matrix in chosen.items()})

    def take(self, rows: Array) -> "Contests":
        """The contests of the rows that a mask selects."""
        return Contests({name: matrix.compress(rows, axis=1) for name, matrix in self.gaps.items()})

    def fit(self, members: Sequence[Member]) -> tuple[Weights, Floats]:
        """Return the likeliest weights, shrunk toward the prior, and each row's log loss under them."""
        from scipy.optimize import minimize  # predicting does not need it

        gaps = np.stack([self.gaps[member.name] for member in members])
        flat = gaps.reshape(len(members), -1)
        prior = np.array([member.prior_weight for member in members])
        precision = np.linalg.inv(SHARED_SPREAD**2 + np.diag([member.prior_spread**2 for member in members]))

        def chances(weights: Floats) -> Floats:
            return softmax((weights.astype(np.float32) @ flat).reshape(gaps.shape[1:]), axis=0)

        def objective(shift: Floats) -> tuple[float, Floats]:
            weights = prior * np.exp(shift)
            shares = chances(weights)
            loss = _losses(shares).sum() + shift @ precision @ shift / 2
            slope = weights * (flat @ shares.ravel()) + precision @ shift
            return float(loss / gaps.shape[2]), slope / gaps.shape[2]

        bounds = [(-6, 6)] * len(members)
        found = minimize(objective, np.zeros(len(members)), jac=True, bounds=bounds, options={"ftol": 1e-6})
        weights = prior * np.exp(found.x)
        return dict(zip(prior_weights(members), weights.tolist(), strict=True)), _losses(chances(weights))

    def choose(self, members: Sequence[Member], forced: set[str]) -> Weights:
        """Weigh the members that earn their cost, those that have none, and those that are `forced`."""
        team = [member for member in members if member.trusted or member.name in forced]
        weights, losses = self.fit(team)
        for member in sorted(members, key=lambda member: member.trusted):
            if member.name in forced or not member.cost:
                continue
            changed = [other for other in members if (other.name in weights) != (other is member)]
            new_weights, new_losses = self.fit(changed)
            savings = new_losses - losses if member.trusted else losses - new_losses
            doubt = _STANDARD_ERRORS_TO_LEAVE if member.trusted else -_STANDARD_ERRORS_TO_JOIN
            wanted = savings.mean() + doubt * savings.std() / np.sqrt(len(savings)) > member.cost * losses.mean()
            if wanted != member.trusted:
                weights, losses = new_weights, new_losses
        return weights


def _losses(shares: Floats) -> Floats:
    return np.asarray(-np.log(np.maximum(shares[0], 1e-30), dtype=np.float64))
