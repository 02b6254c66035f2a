"""What the ensemble asks of a member, and what it gives one to learn from."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from textkin.atlas.atlas import Atlas
from textkin.classify.folds import Folds
from textkin.files.container import State
from textkin.grams.bayes import Background
from textkin.kernels import Floats, Ints
from textkin.text.tokens import Tokens


@dataclass(frozen=True)
class Examples:
    """The user's training texts, with their label codes."""

    texts: list[str]
    labels: Ints

    def take(self, rows: Ints) -> "Examples":
        """The examples with these numbers."""
        return Examples([self.texts[row] for row in rows.tolist()], self.labels[rows])


@dataclass(frozen=True)
class Training:
    """`tokens`, `labels` and `folds` cover the examples and then any class names, which count as examples too."""

    examples: Examples
    tokens: Tokens
    labels: Ints
    classes: int
    folds: Folds
    atlas: Atlas | None
    background: Background | None
    seed: int
    n_jobs: int | None

    @property
    def class_sizes(self) -> Ints:
        """The rows of each class, but at least 1: a subsample may lack a class."""
        return np.maximum(np.bincount(self.labels, minlength=self.classes), 1)


class Member(ABC):
    """One source of evidence. It scores each class, and may add `extras` columns that only the stacker sees."""

    name: ClassVar[str]
    prior_weight: ClassVar[float]
    """Its weight in the blend before any data is seen."""
    prior_spread: ClassVar[float] = 0.25
    """The standard deviation of that weight's logarithm."""
    cost: ClassVar[float]
    """The share of the held-out loss that it must save to be worth running."""
    trusted: ClassVar[bool]
    """A trusted member stays unless the data speaks against it. Any other joins only if the data speaks for it."""
    screened: ClassVar[bool] = False
    """Whether it is slow enough to be tried on a subsample first."""

    @property
    def extras(self) -> int:
        """How many columns follow the classes' in its scores."""
        return 0

    @classmethod
    @abstractmethod
    def fit(cls, training: Training) -> tuple[Self, Floats]:
        """Return the member learned from all rows, and out-of-fold scores for the held rows."""

    @abstractmethod
    def scores(self, texts: Sequence[str], tokens: Tokens) -> Floats:
        """Score one batch, on the calling thread."""

    @abstractmethod
    def to_state(self) -> State:
        """What `from_state` needs. It must hold no readable training text."""

    @classmethod
    @abstractmethod
    def from_state(cls, state: State, classes: int, examples: Examples | None) -> Self:
        """Rebuild and check what `to_state` gave."""
