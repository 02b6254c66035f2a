"""The stacker: trees that correct the blend where it is unsure.

One set of trees serves all classes. Each row of its table is a text with one class that is still in contention, so
the cost does not grow with the classes, and what is learned about one class helps the others.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from textkin.classify.trees import Trees
from textkin.files.container import State, stored_array
from textkin.kernels import Array, Floats, Ints
from textkin.text.tokens import CAPITALS, CHARACTERS, DIGITS, SYMBOLS

OPEN_CHANCE = 0.02
"""A class is in contention if the blend gives it between this chance and one less this chance."""

_NUMBERS = 4
_SHARED_COLUMNS = 3 + 2 * _NUMBERS
_COLUMNS_PER_MEMBER = 2
_IMAGINED_ROWS = 10
_PARTS = 4


@dataclass(frozen=True)
class Contenders:
    """The blend's `chances` and plain `numbers` for each text; the rest has a row for each text and open class."""

    chances: Floats
    numbers: Floats
    texts: Ints
    labels: Ints
    rivals: Ints
    margins: Floats
    evidence: Floats

    @classmethod
    def of(cls, chances: Floats, scores: Mapping[str, Floats], census: Ints) -> Self:
        """Describe each contender by what each member makes of it and of its strongest rival."""
        texts, labels = np.nonzero((chances > OPEN_CHANCE) & (chances < 1 - OPEN_CHANCE))
        best = chances.argmax(axis=1)
        others = chances.copy()
        others[np.arange(len(best)), best] = -1
        rivals = np.where(labels == best[texts], others.argmax(axis=1)[texts], best[texts])
        own = chances[texts, labels]
        lengths = np.maximum(census[:, [CHARACTERS]], 1)
        numbers = np.hstack([np.log(lengths), census[:, [DIGITS, CAPITALS, SYMBOLS]] / lengths])
        columns = []
        for matrix in scores.values():
            score = matrix[texts, labels]
            columns += [score, score - matrix[texts, rivals], matrix[texts, chances.shape[1] :]]
        return cls(chances, numbers, texts, labels, rivals, np.log(own / (1 - own)), np.column_stack(columns))

    def table(self, own: Floats, rival: Floats) -> Floats:
        """What the trees see. A number favours one class as much as it hurts the rival, which greedy splits would miss.

        So each number also appears as its lean toward the mean of the contender's class, `own`, and from `rival`.
        """
        numbers = self.numbers[self.texts]
        leans = (numbers - (own + rival) / 2) * (own - rival)
        return np.column_stack([self.margins, self.labels, self.rivals, numbers, leans, self.evidence]).astype(
            np.float32
        )


@dataclass(frozen=True)
class Stacker:
    """The trees, and each class's mean of the plain numbers: length, and shares of digits, capitals and symbols."""

    trees: Trees
    class_means: Floats

    @classmethod
    def grow(cls, contenders: Contenders, truth: Ints) -> Self | None:
        """Learn corrections from each text's right class, unless the blend is sure of every text."""
        if not len(contenders.texts):
            return None
        parts = np.random.default_rng(0).permutation(len(truth)) % _PARTS

        def class_means(rows: Array) -> Floats:
            sums = np.tile(_IMAGINED_ROWS * contenders.numbers.mean(axis=0), (contenders.chances.shape[1], 1))
            np.add.at(sums, truth[rows], contenders.numbers[rows])
            return np.asarray(sums / (_IMAGINED_ROWS + np.bincount(truth[rows], minlength=len(sums)))[:, None])

        # A text is compared with the means of the other parts, or those would give away its class.
        means, part = np.stack([class_means(parts != part) for part in range(_PARTS)]), parts[contenders.texts]
        table = contenders.table(means[part, contenders.labels], means[part, contenders.rivals])
        trees = Trees.grow(table, contenders.labels == truth[contenders.texts], contenders.margins)
        return cls(trees, means[0])  # means that the trees have met, as their thresholds lie on the values seen

    def correct(self, contenders: Contenders) -> Floats:
        """The chances after correction."""
        table = contenders.table(self.class_means[contenders.labels], self.class_means[contenders.rivals])
        margins = contenders.margins + self.trees.corrections(table)
        chances = contenders.chances.copy()
        chances[contenders.texts, contenders.labels] = 1 / (1 + np.exp(-margins))
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))

    @classmethod
    def from_state(cls, state: State, classes: int, extras: list[int]) -> Self:
        """Rebuild one from its fields, and check it against members with so many extras each."""
        trees = Trees.from_state(state["trees"], _SHARED_COLUMNS + _COLUMNS_PER_MEMBER * len(extras) + sum(extras))
        return cls(trees, stored_array(state, "class_means", np.float64, classes, _NUMBERS))
