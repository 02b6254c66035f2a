"""A trained ensemble: members, their blend and the stacker."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from textkin.classify.blend import Weights, blend
from textkin.classify.members.balance import Balance
from textkin.classify.members.base import Examples, Member
from textkin.classify.members.compression import CompressionMember
from textkin.classify.members.grams import GramsMember
from textkin.classify.members.linear import LinearMember
from textkin.classify.members.topics import TopicsMember
from textkin.classify.members.vocabulary import VocabularyMember
from textkin.classify.stacker import Contenders, Stacker
from textkin.errors import require_intact
from textkin.estimator.corpus import softmax
from textkin.files.container import State
from textkin.kernels import Floats
from textkin.text.tokens import tokenise

MEMBERS: dict[str, type[Member]] = {
    member.name: member for member in (LinearMember, TopicsMember, VocabularyMember, GramsMember, CompressionMember)
}
PARTS = MEMBERS | {Balance.name: Balance}


@dataclass(frozen=True)
class Ensemble:
    """Only the members that were kept are here, so the others cost nothing."""

    classes: int
    members: list[Member]
    weights: Weights
    stacker: Stacker | None

    def chances(self, texts: Sequence[str]) -> Floats:
        """The probability of each class, for one batch."""
        tokens = tokenise(texts)
        scores = {member.name: member.scores(texts, tokens) for member in self.members}
        chances = softmax(blend(scores, self.weights, self.classes))
        return self.stacker.correct(Contenders.of(chances, scores, tokens.census)) if self.stacker else chances

    def to_state(self) -> State:
        """What `from_state` needs."""
        members = [
            {"name": member.name, "weight": self.weights[member.name], "state": member.to_state()}
            for member in self.members
        ]
        return {"members": members, "stacker": self.stacker}

    @classmethod
    def from_state(cls, state: State, classes: int, examples: Examples | None) -> Self:
        """Rebuild and check what `to_state` gave."""
        members = [PARTS[entry["name"]].from_state(entry["state"], classes, examples) for entry in state["members"]]
        weights = {entry["name"]: float(entry["weight"]) for entry in state["members"]}
        require_intact(
            len(weights) == len(members) > 0 and np.isfinite([*weights.values()]).all(), "its blend is not valid"
        )
        extras = [member.extras for member in members]
        stacker = None if state["stacker"] is None else Stacker.from_state(state["stacker"], classes, extras)
        return cls(classes, members, weights, stacker)
