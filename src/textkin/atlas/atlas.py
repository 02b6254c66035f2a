"""An atlas: topics that turn any text into a semantic vector."""

import copy
import os
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from textkin import parallel
from textkin.atlas.refinement import Refinement
from textkin.atlas.space import Topics, TopicSpace
from textkin.errors import TextkinError, require_intact
from textkin.estimator.corpus import map_texts
from textkin.estimator.inputs import as_seed, as_texts
from textkin.files import container
from textkin.files.atomic import PathLike
from textkin.files.container import State
from textkin.kernels import Array, Floats
from textkin.text.tokens import tokenise
from textkin.wiki.store import Wiki

DEFAULT_PATH = Path(__file__).parent / "data" / "default.atlas"


class Atlas(TransformerMixin, BaseEstimator):
    """Topics learned from a wiki. Get one from `Atlas.default()`, `Atlas.build(wiki)` or `textkin.load(path)`.

    It is a scikit-learn transformer that is already fitted: `fit` changes nothing, and `clone` keeps the topics.

    Attributes
    ----------
    credit : str
        Where the topics come from, and under what licence.
    refinement : Refinement or None
        The rounds, final topics and extra vocabulary of a refined atlas.

    Examples
    --------
    >>> atlas = Atlas.default()
    >>> atlas.transform(["The striker scored twice."]).shape == (1, len(atlas.topic_names))
    True
    """

    kind = "atlas"

    def __init__(
        self, topics: Topics, credit: str = "", refinement: Refinement | None = None, n_jobs: int | None = None
    ) -> None:
        self.topics = topics
        self.credit = credit
        self.refinement = refinement
        self.n_jobs = n_jobs

    @classmethod
    def default(cls) -> "Atlas":
        """The Wikipedia atlas that comes with textkin, for English, German, Spanish and French (CC BY-SA 4.0)."""
        return copy.copy(_default())

    @classmethod
    def build(
        cls,
        wiki: Wiki | PathLike,
        *,
        topics: int | None = None,
        p: float = 1.0,
        q: float = 1.0,
        abstracts: bool = False,
        topic_model: str = "bayes",
        credit: str = "",
        random_state: int = 0,
        n_jobs: int | None = None,
    ) -> Self:
        """Learn topics from a wiki: up to 1,000, by its size, unless `topics` says how many.

        `p` and `q` are node2vec's return and in-out parameters. With `abstracts`, words are learned from abstracts and
        not from full texts. `topic_model` is "bayes" or "fasttext". Only `n_jobs=1` gives the same atlas on every run.
        """
        # These are slow to import, and predicting does not need them.
        from textkin.atlas.building import build_topics
        from textkin.atlas.source import Source

        built = build_topics(Source.open(wiki, n_jobs), topics, p, q, abstracts, topic_model, as_seed(random_state))
        return cls(built, credit)

    def refine(
        self,
        wiki: Wiki | PathLike,
        X: Any,
        y: Any,
        *,
        abstracts: bool = False,
        topic_model: str = "bayes",
        random_state: int = 0,
        n_jobs: int | None = None,
    ) -> Self:
        """Return a new atlas that also has topics picked from `wiki` for telling these labelled texts apart.

        It looks at up to half of each class, and remembers which texts, so that `TextClassifier` keeps them out of its
        scores. Refining a refined atlas starts again from its first topics.
        """
        from textkin.atlas.learning import check_topic_model
        from textkin.atlas.refining import Refiner
        from textkin.atlas.source import Source

        check_topic_model(topic_model)
        with parallel.repeatable_sums(), parallel.progress("Refining the atlas"):
            refiner = Refiner.run(self.topics.unrefined(), Source.open(wiki, n_jobs), X, y, as_seed(random_state))
            topics, refinement = refiner.finish(abstracts, topic_model)
        return type(self)(topics, self.credit, refinement, self.n_jobs)

    @property
    def space(self) -> TopicSpace:
        """The weights."""
        return self.topics.space

    @property
    def topic_names(self) -> list[str]:
        """A distinct name for each column of `transform`."""
        return self.topics.names

    @property
    def topic_words(self) -> list[list[str]]:
        """Each topic's most telling words."""
        return self.topics.words

    @property
    def languages(self) -> list[str]:
        """The codes of the languages that it reads, the main one first."""
        return self.space.lexicon.languages

    @classmethod
    def open(cls, path: "Atlas | PathLike") -> "Atlas":
        """Return the atlas that a setting names: "default", a file that must be an atlas, or an atlas itself."""
        if isinstance(path, Atlas):
            return path
        if not isinstance(path, str | os.PathLike):
            raise TextkinError(f'atlas cannot be {path!r}. Give "default", a path or an Atlas.')
        if path == "default":
            return cls.default()
        with container.opened(path, "textkin atlas build") as (kind, state):
            if kind != cls.kind:
                raise TextkinError(f"{path} is a model, not an atlas. Make an atlas with `textkin atlas build`.")
            return cls.from_state(state)

    def fit(self, X: Any = None, y: Any = None) -> Self:
        """Do nothing: the topics come from the wiki."""
        return self

    def transform(self, X: Any) -> Floats:
        """Return each text's semantic vector: a score per topic, of unit length, or zeros if no word is known."""
        return map_texts(lambda texts: self.space.vectors(tokenise(texts)), as_texts(X), self.space.size, self.n_jobs)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The topic names, as scikit-learn asks for them."""
        return np.array(self.topic_names, dtype=object)

    def save(self, path: PathLike) -> None:
        """Write the atlas to one file, replacing it atomically. `textkin.load` reads it."""
        container.write(path, self.kind, self.to_state())

    def to_state(self) -> State:
        """What `from_state` needs."""
        return {
            "space": self.space,
            "names": self.topic_names,
            "words": self.topic_words,
            "credit": self.credit,
            "refinement": self.refinement and self.refinement.to_state(),
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        """Rebuild and check what `to_state` gave."""
        space = TopicSpace.from_state(state["space"])
        require_intact(len(state["names"]) == len(state["words"]) == space.size, "its topics lack names")
        names, words = list(map(str, state["names"])), [list(map(str, row)) for row in state["words"]]
        refinement = None if state["refinement"] is None else Refinement.from_state(state["refinement"])
        return cls(Topics(space, names, words), str(state["credit"]), refinement)

    def __repr__(self) -> str:
        return (
            f"Atlas({self.space.size:,} topics, {len(self.space.lexicon.hashes):,} words, {' '.join(self.languages)})"
        )

    def __sklearn_clone__(self) -> Self:
        return copy.copy(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


@cache
def _default() -> Atlas:
    return Atlas.open(DEFAULT_PATH)
