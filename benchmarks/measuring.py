"""Scoring, timing and printing, as every benchmark does them."""

import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from benchmarks.datasets import Rows, draw

SEEDS = (0, 1, 2)


def training_sets(train: Rows, per_class: int | None) -> list[Rows]:
    """The protocol's three draws, or all rows once."""
    return [train] if per_class is None else [train.take(draw(train.labels, per_class, seed)) for seed in SEEDS]


def accuracy(model: Any, test: Rows) -> float:
    """In percent."""
    return 100 * float(np.mean(np.asarray(model.predict(test.texts), object) == np.asarray(test.labels, object)))


def mean_accuracy(make: Callable[[], Any], sets: list[Rows], test: Rows) -> float:
    """Train a new model on each set, and average their accuracy."""
    return float(np.mean([accuracy(make().fit(rows.texts, rows.labels), test) for rows in sets]))


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    """The result, and the seconds that it took."""
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def best_seconds(*jobs: Callable[[], object], repeats: int = 3) -> list[float]:
    """Each job's least time. They take turns, so that a slow spell of the machine hits all alike."""
    return np.min([[timed(job)[1] for job in jobs] for _ in range(repeats)], axis=0).tolist()


def verdict(figure: float, target: float | None) -> str:
    """The target, and whether the figure reaches it."""
    return "" if target is None else f"{target:.4g}: {'met' if figure >= target else 'MISSED'}"


def print_header(*names: str) -> None:
    """Start a Markdown table."""
    print()
    print_row(names)
    print_row(["---"] * len(names))


def print_row(cells: Iterable[object]) -> None:
    """Print a row of a Markdown table, with floats to one decimal."""
    print("|", " | ".join(f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)
