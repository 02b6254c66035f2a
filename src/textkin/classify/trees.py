"""Boosted trees: grown by XGBoost, then held as plain arrays.

So predicting does not import XGBoost, and a saved model does not depend on its file format.
"""

import json
from dataclasses import dataclass
from typing import Self

import numpy as np

from textkin.errors import require_intact
from textkin.files.container import State, stored_array
from textkin.kernels import Array, Floats, Ints, kernel

ROUNDS = 50
DEPTH = 4
_SETTINGS = {
    "objective": "binary:logistic",
    "max_depth": DEPTH,
    "learning_rate": 0.1,
    "min_child_weight": 5,
    "reg_lambda": 20,
    "gamma": 1,
    "max_bin": 64,
    "nthread": 1,  # its sums depend on the number of threads, so folds run side by side instead
}


@dataclass(frozen=True)
class Trees:
    """Complete binary trees, a row each. Node n goes to 2n + 1 if its feature is below its threshold, or to 2n + 2."""

    features: Ints
    thresholds: Floats
    leaves: Floats

    @classmethod
    def grow(cls, table: Floats, right: Array, margins: Floats) -> Self:
        """Learn what to add to `margins`, the log-odds that each row of `table` is `right`."""
        import xgboost

        booster = xgboost.train(_SETTINGS, xgboost.DMatrix(table, right, base_margin=margins, nthread=1), ROUNDS)
        grown = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
        splits = 2**DEPTH - 1
        features, values = np.zeros((len(grown), splits), np.int32), np.zeros((len(grown), 2 * splits + 1), np.float32)
        for number, tree in enumerate(grown):
            source = [0]
            for node in range(splits):
                at = source[node]
                features[number, node] = tree["split_indices"][at]
                is_leaf = tree["left_children"][at] < 0  # an early leaf is copied down both sides
                source += [at, at] if is_leaf else [tree["left_children"][at], tree["right_children"][at]]
            values[number] = [tree["split_conditions"][at] for at in source]  # a leaf's value stands there too
        return cls(features, values[:, :splits].copy(), values[:, splits:].copy())

    def corrections(self, table: Floats) -> Floats:
        """The sum of the leaves that each row reaches."""
        return _descend(table, self.features, self.thresholds, self.leaves)

    @classmethod
    def from_state(cls, state: State, columns: int) -> Self:
        """Rebuild them from their fields, and check them against a table of so many columns."""
        features = stored_array(state, "features", np.int32, None, None, below=columns)
        trees, splits = features.shape
        require_intact(splits & (splits + 1) == 0, "its trees are not complete")
        thresholds = stored_array(state, "thresholds", np.float32, trees, splits)
        return cls(features, thresholds, stored_array(state, "leaves", np.float32, trees, splits + 1))


@kernel
def _descend(table: Floats, features: Ints, thresholds: Floats, leaves: Floats) -> Floats:
    sums = np.zeros(len(table))
    splits = features.shape[1]
    for row in range(len(table)):
        for tree in range(len(features)):
            node = 0
            while node < splits:
                node = 2 * node + 1 + (table[row, features[tree, node]] >= thresholds[tree, node])
            sums[row] += leaves[tree, node - splits]
    return sums
