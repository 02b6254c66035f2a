"""The grams member: gram Bayes."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from textkin import parallel
from textkin.classify.members.base import Examples, Member, Training
from textkin.errors import require_intact
from textkin.estimator.corpus import tokenise_all
from textkin.files.container import State
from textkin.grams.bayes import background_rows
from textkin.grams.weights import GramWeights
from textkin.kernels import Floats
from textkin.text.tokens import Tokens, join


class GramsMember(Member):
    """Finds long telling phrases. Its extras are the scores of the background sets."""

    name = "grams"
    prior_weight = 0.1
    cost = 0.005
    trusted = False

    def __init__(self, weights: GramWeights, classes: int) -> None:
        self.weights = weights
        self.extras = weights.classes - classes

    @classmethod
    def fit(cls, training: Training) -> tuple[Self, Floats]:
        """Count anew for each fold, as the choice of grams depends on the labels too."""
        tokens, labels, folds = training.tokens, training.labels, training.folds
        names, extra_texts, extra_labels = background_rows(training.background, training.classes)
        if extra_texts:
            tokens = join([tokens, tokenise_all(extra_texts, training.n_jobs)])
            labels, folds = np.concatenate([labels, extra_labels]), folds.extended(len(extra_texts))
        columns = training.classes + len(names)
        held_out = np.empty((len(folds.held), columns), np.float32)
        with parallel.progress("Fitting the grams member", folds.count + 1) as advance:
            for fold in range(folds.count):
                seen, unseen = np.flatnonzero(folds.of_row != fold), np.flatnonzero(folds.of_row == fold)
                weights = GramWeights.learn(tokens.take(seen), labels[seen], columns, n_jobs=training.n_jobs)
                held_out[folds.held_in(fold)] = cls(weights, training.classes).scores((), tokens.take(unseen))
                advance(1)
            return cls(GramWeights.learn(tokens, labels, columns, n_jobs=training.n_jobs), training.classes), held_out

    def scores(self, texts: Sequence[str], tokens: Tokens) -> Floats:
        """Each class's sum of gram weights. Grams overlap, so evidence grows only as the root of their number."""
        sums, matches = self.weights.sums(tokens)
        return np.asarray(sums / np.sqrt(1 + matches)[:, None], np.float32)

    def to_state(self) -> State:
        """What `from_state` needs."""
        return self.weights.to_state()

    @classmethod
    def from_state(cls, state: State, classes: int, examples: Examples | None) -> Self:
        """Rebuild and check what `to_state` gave."""
        member = cls(GramWeights.from_state(state), classes)
        require_intact(member.extras >= 0, "classes are missing")
        return member
