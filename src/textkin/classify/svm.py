"""One-against-the-rest linear SVMs with squared hinge loss, by dual coordinate descent (Hsieh et al. 2008).

Each class in each fold is a problem of its own. They are solved sixteen at a time, one to a SIMD lane, so a pass over
the texts serves sixteen problems at about the price of one.
"""

import numpy as np

from textkin import parallel, simd
from textkin.classify.features import SQUARED_NORM, Design
from textkin.classify.folds import Folds
from textkin.kernels import Floats, Ints, inline_kernel, kernel

C = 0.5
LANES = 16
MAX_EPOCHS = 40
TOLERANCE = 0.02
"""Stop when an epoch's steps are this small beside the solution."""

_BIAS_FEATURE = 0.3
_ALL_ROWS = -2  # the fold of the final problems, which no row is in
_add_scaled = simd.row_adder(LANES)


def fit_svms(
    design: Design, features: int, labels: Ints, classes: int, folds: Folds, seed: int, n_jobs: int | None
) -> tuple[Floats, Floats, Floats]:
    """Return weights (features by classes), intercepts, and out-of-fold scores for the held rows."""
    problem_class = np.repeat(np.arange(classes), folds.count + 1)
    problem_fold = np.tile([_ALL_ROWS, *range(folds.count)], classes)
    # Starting from the mean target leaves the words to explain only what sets a class apart.
    start = np.float32(2 / classes - 1)
    weights, intercepts = np.empty((features, classes), np.float32), np.empty(classes, np.float32)
    held_out = np.empty((len(folds.held), classes), np.float32)

    def solve(span: slice) -> None:
        lane_class, lane_fold = np.resize(problem_class[span], LANES), np.resize(problem_fold[span], LANES)
        lanes = simd.aligned_zeros(features + 1, LANES)
        lanes[-1] = start / _BIAS_FEATURE
        duals = np.zeros((len(labels), LANES), np.float32)
        chance = np.random.default_rng(seed)
        for _ in range(MAX_EPOCHS):
            order = chance.permutation(len(labels))
            if _epoch(design, order, labels, folds.of_row, lane_class, lane_fold, duals, lanes) < TOLERANCE:
                break
        scores = _scores(design, folds.held, lanes)
        for lane, (label, fold) in enumerate(zip(problem_class[span], problem_fold[span], strict=True)):
            if fold == _ALL_ROWS:
                weights[:, label], intercepts[label] = lanes[:-1, lane], lanes[-1, lane] * _BIAS_FEATURE
            else:
                rows = folds.held_in(fold)
                held_out[rows, label] = scores[rows, lane]

    parallel.run(solve, parallel.spans(len(problem_class), LANES), n_jobs, "Fitting the linear member")
    return weights, intercepts, held_out


@inline_kernel
def _score(design: Design, row: int, lanes: Floats, sums: Floats) -> None:
    """Put the row's score for each lane in `sums[0]`."""
    grams, words, pieces = design
    sums[0] = 0
    _add_scaled(sums, 0, lanes, len(lanes) - 1, _BIAS_FEATURE)
    for entry in range(grams.offsets[row], grams.offsets[row + 1]):
        _add_scaled(sums, 0, lanes, grams.columns[entry], grams.values[entry])
    for entry in range(words.offsets[row], words.offsets[row + 1]):
        word, value = words.columns[entry], words.values[entry]
        for piece in range(np.uint64(pieces.offsets[word]), np.uint64(pieces.offsets[word + 1])):
            _add_scaled(sums, 0, lanes, pieces.columns[piece], value * pieces.values[piece])


@inline_kernel
def _move(design: Design, row: int, lanes: Floats, steps: Floats) -> None:
    """Add the row's features to each lane, times its step."""
    grams, words, pieces = design
    _add_scaled(lanes, len(lanes) - 1, steps, 0, _BIAS_FEATURE)
    for entry in range(grams.offsets[row], grams.offsets[row + 1]):
        _add_scaled(lanes, grams.columns[entry], steps, 0, grams.values[entry])
    for entry in range(words.offsets[row], words.offsets[row + 1]):
        word, value = words.columns[entry], words.values[entry]
        for piece in range(np.uint64(pieces.offsets[word]), np.uint64(pieces.offsets[word + 1])):
            _add_scaled(lanes, pieces.columns[piece], steps, 0, value * pieces.values[piece])


@kernel
def _epoch(
    design: Design,
    order: Ints,
    labels: Ints,
    folds: Ints,
    lane_class: Ints,
    lane_fold: Ints,
    duals: Floats,
    lanes: Floats,
) -> float:
    """Take one exact step for each row. Returns the length of the steps over the length of the duals."""
    sums, steps = np.zeros((1, LANES), np.float32), np.zeros((1, LANES), np.float32)
    softness = 1 / (2 * C)
    curvature = SQUARED_NORM + _BIAS_FEATURE**2 + softness
    moved = size = 0.0
    for row in order:
        _score(design, row, lanes, sums)
        moving = False
        for lane in range(LANES):
            steps[0, lane] = 0
            if folds[row] == lane_fold[lane]:
                continue
            sign = 1.0 if labels[row] == lane_class[lane] else -1.0
            dual = duals[row, lane]
            step = max((1 - sign * sums[0, lane] - softness * dual) / curvature, -dual)
            duals[row, lane] += step
            steps[0, lane] = sign * step
            moving |= step != 0
            moved += step * step
            size += (dual + step) ** 2
        if moving:
            _move(design, row, lanes, steps)
    return float(np.sqrt(moved / size)) if size else 0.0


@kernel
def _scores(design: Design, rows: Ints, lanes: Floats) -> Floats:
    scores, sums = np.empty((len(rows), LANES), np.float32), np.zeros((1, LANES), np.float32)
    for place in range(len(rows)):
        _score(design, rows[place], lanes, sums)
        for lane in range(LANES):
            scores[place, lane] = sums[0, lane]
    return scores
