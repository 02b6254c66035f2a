"""What a refined atlas remembers of its refinement."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from textkin.files.container import State, stored_array
from textkin.grams.weights import GramWeights
from textkin.kernels import Hashes


@dataclass(frozen=True)
class KeptTopic:
    """A topic that a round kept, with the titles of a few of its articles."""

    name: str
    importance: float
    articles: int
    samples: list[str]


@dataclass(frozen=True)
class Round:
    """`importances` covers every topic of the round, highest first, and `kept` those before the knee."""

    importances: list[float]
    kept: list[KeptTopic]
    articles_before: int
    articles_after: int


@dataclass(frozen=True)
class FinalTopic:
    """A final topic and its articles' titles, by language."""

    name: str
    titles: dict[str, list[str]]


@dataclass(frozen=True, repr=False)
class Refinement:
    """`seen` holds fingerprints of the texts whose labels shaped it. `vocabulary` has a class for each final topic."""

    seen: Hashes
    rounds: list[Round]
    topics: list[FinalTopic]
    vocabulary: GramWeights

    def to_state(self) -> State:
        """What `from_state` needs."""
        return {
            "seen": self.seen,
            "rounds": self.rounds,
            "topics": self.topics,
            "vocabulary": self.vocabulary.to_state(),
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        """Rebuild and check what `to_state` gave."""
        rounds = [Round(**{**past, "kept": [KeptTopic(**topic) for topic in past["kept"]]}) for past in state["rounds"]]
        topics = [FinalTopic(**topic) for topic in state["topics"]]
        return cls(
            stored_array(state, "seen", np.uint64, None), rounds, topics, GramWeights.from_state(state["vocabulary"])
        )
