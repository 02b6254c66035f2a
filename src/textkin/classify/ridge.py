"""Ridge regression from dense vectors to classes, for all folds in one pass over the texts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg, sparse

from textkin import parallel
from textkin.classify.folds import NEVER_HELD
from textkin.classify.members.base import Training
from textkin.errors import require_intact
from textkin.files.container import State, stored_array
from textkin.kernels import Floats, Ints, summing_kernel
from textkin.text.tokens import Tokens

PENALTY = 0.5
COMPONENTS = 8
"""The stacker sees the vectors along this many of the training set's main directions."""

_ROWS_PER_TASK = 2048
_POWER_ITERATIONS = 6


@dataclass(frozen=True)
class Ridge:
    """`weights` has a row for each class, and then one for each of the `components`."""

    weights: Floats
    intercepts: Floats
    components: int

    @classmethod
    def fit(
        cls, training: Training, vectors: Callable[[Tokens], Floats], size: int, title: str
    ) -> tuple["Ridge", Floats]:
        """Return the model of all rows, and out-of-fold scores. A fold's model is the total less its own sums."""
        folds, classes = training.folds, training.classes
        fold_rows = {fold: np.flatnonzero(folds.of_row == fold) for fold in range(NEVER_HELD, folds.count)}
        tasks = [
            (fold, rows[span]) for fold, rows in fold_rows.items() for span in parallel.spans(len(rows), _ROWS_PER_TASK)
        ]

        # Each class counts the same in all, or a small one would be regularised away.
        emphasis = np.sqrt(len(training.labels) / classes / training.class_sizes, dtype=np.float32)

        def measure(task: tuple[int, Ints]) -> Floats:
            return _moments(vectors(training.tokens.take(task[1])), training.labels[task[1]], emphasis)

        moments = np.zeros((folds.count + 1, size + 1 + classes, size + 1))  # the last is NEVER_HELD's
        with parallel.progress(title, len(tasks)) as advance:
            for (fold, _), part in zip(tasks, parallel.stream(measure, tasks, training.n_jobs), strict=True):
                moments[fold] += part
                advance(1)
        total = moments.sum(axis=0)
        components = np.pad(_main_directions(total[:size, :size], training.seed), ((0, 0), (0, 1)))

        def solve(left_out: Floats | int) -> "Ridge":
            solution = np.vstack([_solve(total - left_out), components]).astype(np.float32)
            return cls(np.ascontiguousarray(solution[:, :-1]), solution[:, -1].copy(), len(components))

        *fold_models, model = parallel.run(solve, [*moments[:-1], 0], training.n_jobs)
        held_out = np.empty((len(folds.held), len(model.weights)), np.float32)

        def score(task: tuple[int, Ints]) -> None:
            fold, rows = task
            held_out[np.searchsorted(folds.held, rows)] = fold_models[fold].scores(vectors(training.tokens.take(rows)))

        parallel.run(score, [task for task in tasks if task[0] != NEVER_HELD], training.n_jobs)
        return model, held_out

    def scores(self, vectors: Floats) -> Floats:
        """Each class's margin, then the components."""
        return _products(vectors, self.weights) + self.intercepts

    def to_state(self) -> State:
        """What `from_state` needs."""
        return {"weights": self.weights, "intercepts": self.intercepts}

    @classmethod
    def from_state(cls, state: State, size: int, classes: int) -> Self:
        """Rebuild and check what `to_state` gave."""
        weights = stored_array(state, "weights", np.float32, None, size)
        require_intact(len(weights) >= classes, "classes are missing")
        return cls(weights, stored_array(state, "intercepts", np.float32, len(weights)), len(weights) - classes)


def _moments(vectors: Floats, labels: Ints, emphasis: Floats) -> Floats:
    """With a column of ones added to the vectors: their products with each other, above their sums by class."""
    vectors = np.pad(vectors, ((0, 0), (0, 1)), constant_values=1)
    vectors *= emphasis[labels, None]
    membership = (emphasis[labels], (labels, np.arange(len(labels))))
    return np.vstack([vectors.T @ vectors, sparse.csr_array(membership, shape=(len(emphasis), len(labels))) @ vectors])


def _solve(moments: Floats) -> Floats:
    """Regress +1 for a class and -1 for the rest. Returns a row for each class, ending in its intercept."""
    size = moments.shape[1]
    products, class_sums = moments[:size], moments[size:]
    targets = 2 * class_sums - products[-1]
    products[np.diag_indices(size - 1)] += PENALTY
    return np.asarray(
        linalg.cho_solve(linalg.cho_factor(products.T, overwrite_a=True, check_finite=False), targets.T).T
    )


def _main_directions(products: Floats, seed: int) -> Floats:
    directions = np.random.default_rng(seed).standard_normal((len(products), COMPONENTS))
    for _ in range(_POWER_ITERATIONS):
        directions = np.linalg.qr(products @ directions)[0]
    return directions.T


@summing_kernel
def _products(vectors: Floats, weights: Floats) -> Floats:
    """`vectors @ weights.T`. With BLAS, a text's last digits would depend on the batch that it came in."""
    products = np.empty((len(vectors), len(weights)), np.float32)
    for row in range(len(vectors)):
        for column in range(len(weights)):
            total = np.float32(0)
            for axis in range(weights.shape[1]):
                total += vectors[row, axis] * weights[column, axis]
            products[row, column] = total
    return products
