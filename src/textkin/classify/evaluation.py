"""Scoring predictions against the truth."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from textkin.estimator.inputs import as_labels
from textkin.kernels import Ints


@dataclass(frozen=True)
class Scores:
    """Accuracy and macro-F1, from 0 to 1. The mean F1 is over the classes that are true or predicted."""

    accuracy: float
    macro_f1: float

    @classmethod
    def of(cls, truth: Ints, predicted: Ints) -> Self:
        """Score label codes."""
        right, true, said = _tallies(truth, predicted)
        present = true + said > 0
        return cls(float(right.sum() / len(truth)), float(np.mean(2 * right[present] / (true + said)[present])))

    @classmethod
    def of_majority(cls, truth: Ints) -> Self:
        """The baseline: always answer with the commonest label."""
        return cls.of(truth, np.full(len(truth), np.bincount(truth).argmax()))


@dataclass(frozen=True)
class ClassScores:
    """How one class fared."""

    label: Any
    rows: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Evaluation:
    """Scores on labelled texts, beside the majority baseline."""

    rows: int
    scores: Scores
    baseline: Scores
    classes: list[ClassScores]

    @classmethod
    def of(cls, truth: Any, predicted: Any) -> Self:
        """Compare two lists of labels."""
        both = as_labels(truth, len(predicted)) + as_labels(predicted, len(predicted))
        codes = {label: code for code, label in enumerate(sorted(set(both), key=str))}
        true_codes, said_codes = np.split(np.array([codes[label] for label in both]), 2)
        classes = [
            ClassScores(label, true, right / max(said, 1), right / max(true, 1), 2 * right / (true + said))
            for label, (right, true, said) in zip(codes, _tallies(true_codes, said_codes).T.tolist(), strict=True)
        ]
        return cls(len(predicted), Scores.of(true_codes, said_codes), Scores.of_majority(true_codes), classes)


def _tallies(truth: Ints, predicted: Ints) -> Ints:
    """For each class: how often it was rightly predicted, true, and predicted."""
    classes = max(truth.max(), predicted.max()) + 1
    return np.stack([np.bincount(codes, minlength=classes) for codes in (truth[truth == predicted], truth, predicted)])
