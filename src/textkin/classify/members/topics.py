"""The topics member: ridge regression on the atlas's semantic vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from textkin.atlas.atlas import Atlas
from textkin.classify.members.base import Examples, Member, Training
from textkin.classify.ridge import Ridge
from textkin.files.container import State
from textkin.kernels import Floats
from textkin.text.tokens import Tokens


@dataclass(frozen=True)
class TopicsMember(Member):
    """Brings the words that a small training set lacks."""

    name = "topics"
    prior_weight = 2.0
    cost = 0.005
    trusted = True

    atlas: Atlas
    ridge: Ridge

    @property
    def extras(self) -> int:
        """The semantic vector's main components."""
        return self.ridge.components

    @classmethod
    def fit(cls, training: Training) -> tuple[Self, Floats]:
        """Fit every fold and the final model together."""
        atlas = training.atlas
        assert atlas is not None
        ridge, held_out = Ridge.fit(training, partial(_vectors, atlas), atlas.space.size, "Fitting the topics member")
        # Predicting needs none of a refinement's record, and the titles in it may be private.
        return cls(Atlas(atlas.topics, atlas.credit), ridge), held_out

    def scores(self, texts: Sequence[str], tokens: Tokens) -> Floats:
        """Each class's margin, then the components."""
        return self.ridge.scores(_vectors(self.atlas, tokens))

    def to_state(self) -> State:
        """What `from_state` needs, the atlas included."""
        return {"atlas": self.atlas.to_state(), "ridge": self.ridge.to_state()}

    @classmethod
    def from_state(cls, state: State, classes: int, examples: Examples | None) -> Self:
        """Rebuild and check what `to_state` gave."""
        atlas = Atlas.from_state(state["atlas"])
        return cls(atlas, Ridge.from_state(state["ridge"], atlas.space.size, classes))


def _vectors(atlas: Atlas, tokens: Tokens) -> Floats:
    """Semantic vectors, shortened where the atlas knows little of a text: a few stray words are no evidence."""
    reading = atlas.space.lexicon.read(tokens)
    vectors = atlas.space.place(reading)
    vectors *= reading.known[:, None]
    return vectors
