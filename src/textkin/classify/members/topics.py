"""The topics member: ridge regression on the atlas's semantic vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg, sparse

from textkin import parallel
from textkin.atlas.atlas import Atlas
from textkin.classify.folds import NEVER_HELD
from textkin.classify.members.base import Examples, Member, Training
from textkin.files.container import State, stored_array
from textkin.kernels import Floats, Ints, summing_kernel
from textkin.text.tokens import Tokens

PENALTY = 0.5
COMPONENTS = 8
"""The stacker sees the semantic vector along this many of the training set's main directions."""

_ROWS_PER_TASK = 2048
_POWER_ITERATIONS = 6


@dataclass(frozen=True)
class TopicsMember(Member):
    """Brings the vocabulary that a small training set lacks. `weights` has a row for each class, then each component."""

    name = "topics"
    prior_weight = 2.0
    cost = 0.005
    trusted = True
    extras = COMPONENTS

    atlas: Atlas
    weights: Floats
    intercepts: Floats

    @classmethod
    def fit(cls, training: Training) -> tuple[Self, Floats]:
        """Sum each fold's moments in one pass. A fold's model then comes from the total less its own."""
        atlas, folds = training.atlas, training.folds
        assert atlas is not None
        tasks = [
            (fold, rows[span])
            for fold in range(NEVER_HELD, folds.count)
            for rows in [np.flatnonzero(folds.of_row == fold)]
            for span in parallel.spans(len(rows), _ROWS_PER_TASK)
        ]

        def measure(task: tuple[int, Ints]) -> Floats:
            vectors = _vectors(atlas, training.tokens.take(task[1]))
            return _moments(vectors, training.labels[task[1]], training.classes)

        size = atlas.model.size + 1
        moments = np.zeros((folds.count + 1, size + training.classes, size))  # the last is NEVER_HELD's
        with parallel.progress("Fitting the topics member", len(tasks)) as advance:
            for (fold, _), part in zip(tasks, parallel.stream(measure, tasks, training.n_jobs), strict=True):
                moments[fold] += part
                advance(1)
        total = moments.sum(axis=0)
        components = _main_directions(total[: size - 1, : size - 1], training.seed)

        def solve(left_out: Floats | int) -> Self:
            solution = np.vstack([_ridge(total - left_out), np.pad(components, ((0, 0), (0, 1)))]).astype(np.float32)
            return cls(atlas, np.ascontiguousarray(solution[:, :-1]), solution[:, -1].copy())

        *fold_members, member = parallel.run(solve, [*moments[:-1], 0], training.n_jobs)
        held_tasks = [task for task in tasks if task[0] != NEVER_HELD]
        held_out = np.empty((len(folds.held), training.classes + COMPONENTS), np.float32)

        def score(task: tuple[int, Ints]) -> None:
            fold, rows = task
            held_out[np.searchsorted(folds.held, rows)] = fold_members[fold].scores((), training.tokens.take(rows))

        parallel.run(score, held_tasks, training.n_jobs)
        return member, held_out

    def scores(self, texts: Sequence[str], tokens: Tokens) -> Floats:
        """Each class's margin, then the components."""
        return _products(_vectors(self.atlas, tokens), self.weights) + self.intercepts

    def to_state(self) -> State:
        """What `from_state` needs, the atlas included."""
        return {"atlas": self.atlas.to_state(), "weights": self.weights, "intercepts": self.intercepts}

    @classmethod
    def from_state(cls, state: State, classes: int, examples: Examples | None) -> Self:
        """Rebuild and check what `to_state` gave."""
        atlas = Atlas.from_state(state["atlas"])
        weights = stored_array(state, "weights", np.float32, classes + COMPONENTS, atlas.model.size)
        return cls(atlas, weights, stored_array(state, "intercepts", np.float32, len(weights)))


def _vectors(atlas: Atlas, tokens: Tokens) -> Floats:
    """Semantic vectors, shortened where the atlas knows little of a text: a few stray words are no evidence."""
    vectors = atlas.model.vectors(tokens)
    vectors *= atlas.model.known_share(tokens)[:, None]
    return vectors




def _moments(vectors: Floats, labels: Ints, classes: int) -> Floats:
    """With a column of ones added to the vectors: their products with each other, above their sums by class."""
    vectors = np.pad(vectors, ((0, 0), (0, 1)), constant_values=1)
    membership = (np.ones(len(labels), np.float32), (labels, np.arange(len(labels))))
    return np.vstack([vectors.T @ vectors, sparse.csr_array(membership, shape=(classes, len(labels))) @ vectors])


def _ridge(moments: Floats) -> Floats:
    """Regress +1 for a class and -1 for the rest. Returns a row for each class, ending in its intercept."""
    size = moments.shape[1]
    products, class_sums = moments[:size], moments[size:]
    targets = 2 * class_sums - products[-1]
    products[np.diag_indices(size - 1)] += PENALTY
    return np.asarray(linalg.lu_solve(linalg.lu_factor(products, check_finite=False), targets.T).T)


def _main_directions(products: Floats, seed: int) -> Floats:
    directions = np.random.default_rng(seed).standard_normal((len(products), COMPONENTS))
    for _ in range(_POWER_ITERATIONS):
        directions = np.linalg.qr(products @ directions)[0]
    return np.pad(directions.T, ((0, COMPONENTS - directions.shape[1]), (0, 0)))


@summing_kernel
def _products(vectors: Floats, weights: Floats) -> Floats:
    """`vectors @ weights.T`. With BLAS, a text's last digits would depend on the batch that it came in."""
    products = np.empty((len(vectors), len(weights)), np.float32)
    for row in range(len(vectors)):
        for column in range(len(weights)):
            total = np.float32(0)
            for topic in range(weights.shape[1]):
                total += vectors[row, topic] * weights[column, topic]
            products[row, column] = total
    return products
