"""The stacker: trees that correct the blend where it is unsure.

One set of trees serves all classes. Each row of its table is a text with one class that is still in contention, so
the cost does not grow with the classes, and what is learned about one class helps the others.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from textkin.classify.trees import Trees
from textkin.kernels import Floats, Ints
from textkin.text.tokens import CHARACTERS

OPEN_CHANCE = 0.02
"""A class is in contention if the blend gives it between this chance and one less this chance."""

_SHARED_COLUMNS = 7
_COLUMNS_PER_MEMBER = 2


def table_width(extras: list[int]) -> int:
    """The columns of the table, for members with so many extras each."""
    return _SHARED_COLUMNS + _COLUMNS_PER_MEMBER * len(extras) + sum(extras)


@dataclass(frozen=True)
class Contenders:
    """The blend's chances, and a table with a row for each text and class that the trees may correct."""

    chances: Floats
    texts: Ints
    labels: Ints
    margins: Floats
    table: Floats

    @classmethod
    def of(cls, chances: Floats, scores: Mapping[str, Floats], census: Ints) -> Self:
        """Describe each contender by how it compares with its strongest rival, and by its text's plain numbers."""
        texts, labels = np.nonzero((chances > OPEN_CHANCE) & (chances < 1 - OPEN_CHANCE))
        best = chances.argmax(axis=1)
        others = chances.copy()
        others[np.arange(len(best)), best] = -1
        rivals = np.where(labels == best[texts], others.argmax(axis=1)[texts], best[texts])
        own = chances[texts, labels]
        margins = np.log(own / (1 - own))
        lengths = census[texts, CHARACTERS]
        columns = [margins, labels, rivals, lengths, census[texts, CHARACTERS + 1 :] / np.maximum(lengths, 1)[:, None]]
        for matrix in scores.values():
            score = matrix[texts, labels]
            columns += [score, score - matrix[texts, rivals], matrix[texts, chances.shape[1] :]]
        return cls(chances, texts, labels, margins, np.column_stack(columns).astype(np.float32))

    def grow(self, truth: Ints) -> Trees | None:
        """Learn corrections from each text's right class, unless the blend is sure of every text."""
        return Trees.grow(self.table, self.labels == truth[self.texts], self.margins) if len(self.texts) else None

    def corrected(self, trees: Trees | None) -> Floats:
        """The chances after correction."""
        if trees is None:
            return self.chances
        chances = self.chances.copy()
        chances[self.texts, self.labels] = 1 / (1 + np.exp(-self.margins - trees.corrections(self.table)))
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))
