"""The linear member: an SVM on word and character grams."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from textkin import parallel
from textkin.classify.features import Vocabulary
from textkin.classify.members.base import Examples, Member, Training
from textkin.classify.svm import fit_svms
from textkin.files.container import State, stored_array
from textkin.kernels import Floats
from textkin.text.index import ABSENT
from textkin.text.sparse import times_dense
from textkin.text.tokens import Tokens

MAX_WEIGHTS = 1 << 25
FEATURE_RANGE = (20_000, 1_000_000)
_RARE = 8.0
_EXAMPLES_PER_ATLAS = 1000


@dataclass(frozen=True)
class LinearMember(Member):
    """Learns the words and spellings of the user's own texts. It is always worth its cost."""

    name = "linear"
    prior_weight = 3.0
    cost = 0.0
    trusted = True

    vocabulary: Vocabulary
    weights: Floats
    intercepts: Floats

    @classmethod
    def fit(cls, training: Training) -> tuple[Self, Floats]:
        """Fit every fold and the final model together."""
        most = int(np.clip(MAX_WEIGHTS // training.classes, *FEATURE_RANGE))
        with parallel.progress("Counting words and pieces"):
            vocabulary, design = Vocabulary.learn(training.tokens, _emphasis(training), most)
        weights, intercepts, held_out = fit_svms(
            design,
            len(vocabulary.idf),
            training.labels,
            training.classes,
            training.folds,
            training.seed,
            training.n_jobs,
        )
        # Rounded now as they will be in the file, so that a loaded model predicts identically.
        return cls(vocabulary, weights.astype(np.float16).astype(np.float32), intercepts), held_out

    def scores(self, texts: Sequence[str], tokens: Tokens) -> Floats:
        """Each class's margin."""
        grams, words, pieces = self.vocabulary.design(tokens)
        return (
            times_dense(grams, self.weights) + times_dense(words, times_dense(pieces, self.weights)) + self.intercepts
        )

    def to_state(self) -> State:
        """What `from_state` needs."""
        weights = self.weights.astype(np.float16)
        return {"vocabulary": self.vocabulary.to_state(), "weights": weights, "intercepts": self.intercepts}

    @classmethod
    def from_state(cls, state: State, classes: int, examples: Examples | None) -> Self:
        """Rebuild and check what `to_state` gave."""
        vocabulary = Vocabulary.from_state(state["vocabulary"])
        weights = stored_array(state, "weights", np.float16, len(vocabulary.idf), classes)
        return cls(vocabulary, weights.astype(np.float32), stored_array(state, "intercepts", np.float32, classes))


def _emphasis(training: Training) -> Floats:
    """Play down words that are common in the atlas. A few texts cannot show which words are common; many can."""
    words = training.tokens.words
    if training.atlas is None:
        return np.ones(len(words))
    lexicon = training.atlas.space.lexicon
    numbers = lexicon.index.find(words.hashes)
    rarity = np.where(numbers == ABSENT, _RARE, np.minimum(lexicon.rarity[numbers], _RARE))
    trust = _EXAMPLES_PER_ATLAS / (_EXAMPLES_PER_ATLAS + len(training.tokens))
    return np.asarray((rarity / _RARE) ** (trust / 2))
