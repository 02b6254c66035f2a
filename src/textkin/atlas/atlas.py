"""An atlas: topics that turn any text into a semantic vector."""

import copy
import os
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from textkin.atlas.topics import TopicModel
from textkin.errors import TextkinError, require_intact
from textkin.estimator.corpus import map_texts
from textkin.estimator.inputs import as_texts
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
    topic_names : list of str
        A distinct name for each column of `transform`.
    topic_words : list of list of str
        Each topic's most telling words.
    credit : str
        Where the topics come from, and under what licence.

    Examples
    --------
    >>> atlas = Atlas.default()
    >>> atlas.transform(["The striker scored twice."]).shape == (1, len(atlas.topic_names))
    True
    """

    kind = "atlas"

    def __init__(
        self,
        model: TopicModel,
        topic_names: list[str],
        topic_words: list[list[str]],
        credit: str = "",
        n_jobs: int | None = None,
    ) -> None:
        self.model = model
        self.topic_names = topic_names
        self.topic_words = topic_words
        self.credit = credit
        self.n_jobs = n_jobs

    @classmethod
    def default(cls) -> "Atlas":
        """The atlas of English Wikipedia that comes with textkin (CC BY-SA 4.0)."""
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
        credit: str = "",
        random_state: int = 0,
        n_jobs: int | None = None,
    ) -> Self:
        """Learn topics from a wiki: up to 1,000, by its size, unless `topics` says how many.

        `p` and `q` are node2vec's return and in-out parameters. With `abstracts`, words are learned from abstracts and
        not from full texts. Only `n_jobs=1` gives the same atlas on every run.
        """
        from textkin.atlas.building import build_topics  # slow to import, and predicting does not need it

        wiki = wiki if isinstance(wiki, Wiki) else Wiki(wiki)
        return cls(*build_topics(wiki, topics, p, q, abstracts, random_state, n_jobs), credit)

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
        return map_texts(lambda texts: self.model.vectors(tokenise(texts)), as_texts(X), self.model.size, self.n_jobs)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The topic names, as scikit-learn asks for them."""
        return np.array(self.topic_names, dtype=object)

    def save(self, path: PathLike) -> None:
        """Write the atlas to one file, replacing it atomically. `textkin.load` reads it."""
        container.write(path, self.kind, self.to_state())

    def to_state(self) -> State:
        """What `from_state` needs."""
        return {
            "model": self.model.to_state(),
            "names": self.topic_names,
            "words": self.topic_words,
            "credit": self.credit,
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        """Rebuild and check what `to_state` gave."""
        model = TopicModel.from_state(state["model"])
        require_intact(len(state["names"]) == len(state["words"]) == model.size, "its topics lack names")
        words = [list(map(str, row)) for row in state["words"]]
        return cls(model, list(map(str, state["names"])), words, str(state["credit"]))

    def __repr__(self) -> str:
        return f"Atlas({self.model.size:,} topics, {len(self.model.hashes):,} words)"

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
