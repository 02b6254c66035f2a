"""Cross-validating a classifier that does not do so itself."""

from typing import Any

import numpy as np
from sklearn.base import clone

from textkin import parallel
from textkin.classify.evaluation import Scores
from textkin.classify.folds import deal
from textkin.classify.members.base import Examples
from textkin.classify.report import Report
from textkin.estimator.base import Classifier
from textkin.estimator.corpus import tokenise_all
from textkin.estimator.inputs import encode_labels

MAX_SCORED_ROWS = 1000
"""Nearest-neighbour models train at once and predict slowly, so scoring every row would dwarf their training."""


def validation_report(model: Classifier, texts: list[str], labels: list[Any]) -> Report:
    """Score copies of `model`, on the folds that the ensemble would use."""
    examples = Examples(texts, encode_labels(labels)[1])
    folds = deal(tokenise_all(texts, model.n_jobs), examples.labels, seed=0)
    scored = np.random.default_rng(0).permutation(folds.held)[:MAX_SCORED_ROWS]
    predicted = np.empty(len(scored), np.int64)
    with parallel.progress("Cross-validating", folds.count) as advance:
        for fold in range(folds.count):
            seen, unseen = examples.take(np.flatnonzero(folds.of_row != fold)), folds.of_row[scored] == fold
            predicted[unseen] = clone(model).fit(seen.texts, seen.labels).predict(examples.take(scored[unseen]).texts)
            advance(1)
    if not len(scored):
        return Report(len(texts), 0, None, None, [])
    truth = examples.labels[scored]
    return Report(len(texts), len(scored), Scores.of(truth, predicted), Scores.of_majority(truth), [])
