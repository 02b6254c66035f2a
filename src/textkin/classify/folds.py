"""Dealing training rows into folds."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textkin.estimator.corpus import Groups
from textkin.kernels import Array, Hashes, Ints
from textkin.text.tokens import Tokens

FOLDS = 5
NEVER_HELD = -1
MIN_HELD_ROWS = 10
_ENOUGH_HELD_ROWS = 20_000
_MAX_HELD_SCORES = 1 << 26


@dataclass(frozen=True)
class Folds:
    """Which rows are held out.

    `of_row` is the fold in which the members do not see a row, or NEVER_HELD. `stack_fold` splits the held rows again,
    for holding out the blend and the stacker; the two agree unless the data is so large that members use fewer folds.
    """

    of_row: Ints
    count: int
    stack_fold: Ints

    @cached_property
    def held(self) -> Ints:
        """The rows that get out-of-fold scores, in order."""
        return np.flatnonzero(self.of_row != NEVER_HELD)

    def held_in(self, fold: int) -> Array:
        """Which of `held` are in a fold."""
        return np.asarray(self.of_row[self.held] == fold)

    def extended(self, rows: int) -> "Folds":
        """With more rows at the end, which are never held out."""
        return Folds(np.append(self.of_row, np.full(rows, NEVER_HELD, np.int32)), self.count, self.stack_fold)


def deal(tokens: Tokens, labels: Ints, seed: int, spent: Hashes | None = None) -> Folds:
    """Make folds with the same mix of classes. Texts of the same words share a fold.

    Never held out are the texts whose fingerprints are `spent`, because the atlas has seen their labels, and a class's
    only text, as nothing would be left to learn it from. With too few other rows, none is.
    """
    groups = Groups.of(tokens, labels, seed)
    class_sizes = np.bincount(groups.labels)
    usable = (class_sizes[groups.labels] > 1) & ~np.isin(groups.fingerprints, [] if spent is None else spent)
    order, order_labels = np.flatnonzero(usable), groups.labels[usable]
    if len(order) < MIN_HELD_ROWS or order_labels[0] == order_labels[-1]:
        return Folds(np.full(len(labels), NEVER_HELD, np.int32), 0, np.empty(0, np.int32))

    # Each fold should take from every class, or the classes that it takes from are outnumbered when it is scored.
    few = int(np.clip(np.median(np.bincount(order_labels)[order_labels]), 2, FOLDS))
    enough = min(_ENOUGH_HELD_ROWS, _MAX_HELD_SCORES // len(class_sizes))
    parts = max(few, len(order) // enough)
    count = min(parts, math.ceil(enough * parts / len(order)))
    turn = np.arange(len(order))
    taken = order[turn % parts < count]
    fold_of_group = np.full((2, len(usable)), NEVER_HELD, np.int32)
    fold_of_group[:, taken] = np.arange(len(taken)) % np.array([[count], [few]])
    of_row, stack_fold = fold_of_group[0][groups.of_row], fold_of_group[1][groups.of_row]
    return Folds(of_row, count, stack_fold[of_row != NEVER_HELD])
