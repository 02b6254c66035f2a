"""Checks on the texts, labels and settings that callers pass."""

import re
from collections.abc import Iterable, Mapping, Set
from numbers import Integral
from typing import Any

import numpy as np

from textkin.errors import TextkinError
from textkin.kernels import Array, Ints

MAX_CLASSES = 20_000

_WORD_OF_A_NAME = re.compile(r"[A-Z]?[a-z]+(?![^\W\d_A-Z])|[^\W\d_]+")


def as_texts(texts: Any, name: str = "X") -> list[str]:
    """Return a list of str. A missing value counts as an empty text, which is what an empty cell is."""
    rows = _as_list(texts, name, "texts")
    if set(map(type, rows)) <= {str}:
        return rows
    for number, text in enumerate(rows):
        if not isinstance(text, str) and not _is_missing(text):
            raise TextkinError(
                f"{name} must hold texts, but row {number} is of type {type(text).__name__}. Convert it to str."
            )
    return [text if isinstance(text, str) else "" for text in rows]


def as_labels(labels: Any, rows: int) -> list[Any]:
    """Return one plain Python label for each of `rows` texts."""
    values = _as_list(labels, "y", "labels")
    if len(values) != rows:
        raise TextkinError(f"there are {rows} texts but {len(values)} labels. Give one label for each text.")
    if set(map(type, values)) <= {str, int, bool}:
        return values
    values = [label.item() if isinstance(label, np.generic) else label for label in values]
    for number, label in enumerate(values):
        if _is_missing(label):
            raise TextkinError(f"row {number} has no label. Label it, or leave it out.")
        if not isinstance(label, str | int | float):
            raise TextkinError(
                f"row {number} has a {type(label).__name__} as its label. Give each text one string or number."
            )
    return values


def encode_labels(labels: list[Any]) -> tuple[Array, Ints]:
    """Return the sorted classes, and each label's position among them."""
    distinct = set(labels)
    if not distinct:
        raise TextkinError("there are no texts to learn from. Give at least one example of each class.")
    if len(distinct) == 1:
        raise TextkinError(f"every text has the label {labels[0]!r}. Add examples of at least one other class.")
    if len(distinct) > MAX_CLASSES:
        raise TextkinError(
            f"there are {len(distinct):,} labels, and the limit is {MAX_CLASSES:,}. Check which column holds them."
        )
    classes = sorted(distinct, key=lambda label: (isinstance(label, str), label))
    position = {label: code for code, label in enumerate(classes)}
    return class_array(classes), np.fromiter(map(position.__getitem__, labels), np.int32, len(labels))


def class_array(classes: list[Any]) -> Array:
    """Hold labels in an array without changing any: numpy would turn 1 beside "a" into "1"."""
    kinds = set(map(type, classes))
    if kinds in ({int}, {float}, {bool}):
        array = np.array(classes)
        if array.tolist() == classes:
            return array
    return np.array(classes, dtype=object)


def class_names(classes: Array) -> list[str]:
    """The labels as texts, to serve as one more example of each class; none if they are codes like 0 or "class_b"."""
    words = [_WORD_OF_A_NAME.findall(label) if isinstance(label, str) else [] for label in classes]
    shared = set(words[0]).intersection(*words)
    meaningful = [any(word not in shared and (len(word) > 2 or not word.isascii()) for word in name) for name in words]
    return [" ".join(name) for name in words] if 2 * sum(meaningful) > len(words) else []


def whole_number(name: str, value: Any, low: int, high: int | None = None) -> int:
    """Return a setting that must be a whole number within bounds."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < low or (high and int(value) > high):
        bounds = f"from {low} to {high}" if high else f"of at least {low}"
        raise TextkinError(f"{name} cannot be {value!r}. Give a whole number {bounds}.")
    return int(value)


def as_seed(random_state: Any) -> int:
    """Return a seed that numpy and scikit-learn both take. None is 0: runs always repeat."""
    return whole_number("random_state (--seed)", 0 if random_state is None else random_state, 0, 2**32 - 1)


def _as_list(values: Any, name: str, what: str) -> list[Any]:
    if isinstance(values, str | bytes):
        raise TextkinError(f"{name} must be a list of {what}, not a single string. Put it in a list: [...].")
    if isinstance(values, Mapping | Set) or not isinstance(values, Iterable):
        raise TextkinError(f"{name} must be a list of {what}, not {type(values).__name__}.")
    shape = getattr(values, "shape", None)
    if shape is not None and len(shape) != 1:
        if len(shape) != 2 or shape[1] != 1:
            raise TextkinError(f"{name} has the shape {shape}. Give a single column of {what}.")
        values = np.asarray(values)[:, 0]
    return list(values.tolist() if hasattr(values, "tolist") else values)


def _is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and value != value) or type(value).__name__ == "NAType"
