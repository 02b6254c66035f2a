"""Dealing training rows into folds."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textkin.kernels import Array, Ints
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


def deal(tokens: Tokens, labels: Ints, seed: int) -> Folds:
    """Make folds with the same mix of classes. Texts of the same words share a fold.

    A class's only text is never held out, as nothing would be left to learn it from. With too few rows, none is.
    """
    _, first_rows, group_of_row = np.unique(_bag_hashes(tokens), return_index=True, return_inverse=True)
    group_labels = labels[first_rows]
    class_sizes = np.bincount(group_labels)
    order = np.random.default_rng(seed).permutation(len(first_rows))
    order = order[np.argsort(group_labels[order], kind="stable")]
    order = order[class_sizes[group_labels[order]] > 1]
    if len(order) < MIN_HELD_ROWS or np.count_nonzero(class_sizes > 1) < 2:
        return Folds(np.full(len(labels), NEVER_HELD, np.int32), 0, np.empty(0, np.int32))

    # Each fold should take from every class, or the classes that it takes from are outnumbered when it is scored.
    few = min(FOLDS, int(np.median(class_sizes[group_labels[order]])))
    enough = min(_ENOUGH_HELD_ROWS, _MAX_HELD_SCORES // len(class_sizes))
    parts = max(few, len(order) // enough)
    count = min(parts, math.ceil(enough * parts / len(order)))
    turn = np.arange(len(order))
    taken = order[turn % parts < count]
    fold_of_group = np.full((2, len(first_rows)), NEVER_HELD, np.int32)
    fold_of_group[:, taken] = np.arange(len(taken)) % np.array([[count], [few]])
    of_row, stack_fold = fold_of_group[0][group_of_row], fold_of_group[1][group_of_row]
    return Folds(of_row, count, stack_fold[of_row != NEVER_HELD])


def _bag_hashes(tokens: Tokens) -> Array:
    sums = np.zeros(len(tokens.ids) + 1, np.uint64)
    # Squaring breaks up the near-linear hashes of short words, whose sums would otherwise collide.
    hashes = tokens.words.hashes
    np.cumsum((hashes * (hashes ^ (hashes >> np.uint64(31))))[tokens.ids], out=sums[1:])
    return np.diff(sums[tokens.offsets])
