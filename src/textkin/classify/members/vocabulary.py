"""The vocabulary member: gram Bayes whose classes are other sets of texts, and a regression on their scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from textkin.classify.members.base import Examples, Member, Training
from textkin.classify.ridge import Ridge
from textkin.estimator.corpus import tokenise_all
from textkin.files.container import State
from textkin.grams.bayes import background_rows
from textkin.grams.weights import GramWeights
from textkin.kernels import Floats
from textkin.text.tokens import Tokens

_FAINT = 0.25


@dataclass(frozen=True)
class VocabularyMember(Member):
    """Its `sources` are a refined atlas's final topics and the user's background sets. Neither has seen a held row."""

    name = "vocabulary"
    prior_weight = 0.5
    cost = 0.005
    trusted = True

    sources: list[GramWeights]
    ridge: Ridge

    @property
    def extras(self) -> int:
        """The main components of the sets' scores."""
        return self.ridge.components

    @classmethod
    def fit(cls, training: Training) -> tuple[Self, Floats]:
        """Count the background's grams, and fit every fold and the final model together."""
        sources = [training.atlas.refinement.vocabulary] if training.atlas and training.atlas.refinement else []
        names, texts, labels = background_rows(training.background, 0)
        if names:
            tokens = tokenise_all(texts, training.n_jobs)
            # Sets that hold the training texts, sorted by class, would give their labels away.
            fresh = np.flatnonzero(~np.isin(tokens.fingerprints(), training.tokens.fingerprints()))
            sources.append(GramWeights.learn(tokens.take(fresh), labels[fresh], len(names), n_jobs=training.n_jobs))
        vectors = partial(_vectors, sources)
        ridge, held_out = Ridge.fit(training, vectors, _size(sources), "Fitting the vocabulary member")
        return cls(sources, ridge), held_out

    def scores(self, texts: Sequence[str], tokens: Tokens) -> Floats:
        """Each class's margin, then the components."""
        return self.ridge.scores(_vectors(self.sources, tokens))

    def to_state(self) -> State:
        """What `from_state` needs."""
        return {"sources": [source.to_state() for source in self.sources], "ridge": self.ridge.to_state()}

    @classmethod
    def from_state(cls, state: State, classes: int, examples: Examples | None) -> Self:
        """Rebuild and check what `to_state` gave."""
        sources = [GramWeights.from_state(source) for source in state["sources"]]
        return cls(sources, Ridge.from_state(state["ridge"], _size(sources), classes))


def _size(sources: list[GramWeights]) -> int:
    return sum(source.classes + 1 for source in sources)


def _vectors(sources: list[GramWeights], tokens: Tokens) -> Floats:
    """For each source, which of its sets a text leans toward, and how much of their vocabulary it uses at all."""
    columns = []
    lengths = 1 + np.diff(tokens.offsets)[:, None]
    for source in sources:
        sums, matches = source.sums(tokens)
        leaning, overlap = (sums - sums.mean(axis=1, keepdims=True)) / lengths, matches[:, None] / lengths
        columns += [leaning / np.sqrt(_FAINT**2 + (leaning**2).sum(axis=1, keepdims=True)), overlap]
    return np.hstack(columns, dtype=np.float32)
