"""Naive Bayes over grams, as a classifier of its own."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from textkin.errors import TextkinError, require_intact
from textkin.estimator.base import Classifier
from textkin.estimator.corpus import map_texts, softmax, tokenise_all
from textkin.estimator.inputs import as_texts, whole_number
from textkin.files.container import State, stored_array
from textkin.grams.weights import MAX_GRAMS, MAX_LENGTH, MIN_COUNT, GramWeights
from textkin.kernels import Floats, Ints
from textkin.text.tokens import tokenise

Background = Mapping[str, Sequence[str]]


class GramBayes(Classifier):
    """Naive Bayes over the grams of 1 to 16 words or characters that tell more than their parts.

    Parameters
    ----------
    background : {name: texts}, optional
        Further sets of texts. Each is counted as a class and has a column in `gram_sums`, but is never predicted.
    element : "word" or "character"
    max_length : int
        The most elements in a gram, up to 16.
    min_count : int
        A gram longer than one element must occur in this many texts.
    max_grams : int
        The most grams of each length. The commonest stay.
    n_jobs : int, optional
        Threads; all cores by default.

    Examples
    --------
    >>> GramBayes().fit(["late goal wins cup", "bank cuts rates"], ["sport", "money"]).predict(["a goal"]).tolist()
    ['sport']
    """

    kind = "bayes"

    def __init__(
        self,
        background: Background | None = None,
        *,
        element: str = "word",
        max_length: int = MAX_LENGTH,
        min_count: int = MIN_COUNT,
        max_grams: int = MAX_GRAMS,
        n_jobs: int | None = None,
    ) -> None:
        self.background = background
        self.element = element
        self.max_length = max_length
        self.min_count = min_count
        self.max_grams = max_grams
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from texts and their labels."""
        texts, classes, labels = self._training_rows(X, y)
        if self.element not in ("word", "character"):
            raise TextkinError(f'element cannot be {self.element!r}. Choose "word" or "character".')
        names, extra_texts, extra_labels = background_rows(self.background, len(classes))
        self.weights_ = GramWeights.learn(
            tokenise_all(texts + extra_texts, self.n_jobs, self.element == "character"),
            np.concatenate([labels, extra_labels]),
            len(classes) + len(names),
            max_length=whole_number("max_length", self.max_length, 1, MAX_LENGTH),
            min_count=whole_number("min_count", self.min_count, 1),
            max_grams=whole_number("max_grams", self.max_grams, 1),
            n_jobs=self.n_jobs,
        )
        self.log_prior_: Floats = np.log(np.bincount(labels) / len(labels))
        self.background_names_ = names
        self.classes_ = classes
        return self

    def gram_sums(self, X: Any) -> Floats:
        """Return each text's sum of gram weights for each of `classes_`, then for each of `background_names_`."""
        return map_texts(self._sums, self._query_rows(X), self.weights_.classes, self.n_jobs)

    def predict_proba(self, X: Any) -> Floats:
        """Return a row for each text and a column for each of `classes_`. Like all naive Bayes, it is overconfident."""
        return softmax(self.gram_sums(X)[:, : len(self.classes_)] + self.log_prior_)

    def _sums(self, texts: Sequence[str]) -> Floats:
        return self.weights_.sums(tokenise(texts, self.element == "character"))[0]

    def _settings(self) -> State:
        return {**super()._settings(), "background": None}

    def _state(self) -> State:
        return {"weights": self.weights_.to_state(), "log_prior": self.log_prior_, "background": self.background_names_}

    def _restore(self, state: State) -> None:
        self.weights_ = GramWeights.from_state(state["weights"])
        self.log_prior_ = stored_array(state, "log_prior", np.float64, len(self.classes_))
        self.background_names_ = list(state["background"])
        require_intact(self.weights_.classes == len(self.classes_) + len(self.background_names_), "classes are missing")


def background_rows(background: Background | None, first_label: int) -> tuple[list[str], list[str], Ints]:
    """Return the names of the background sets, their texts, and a label for each text from `first_label` up."""
    if background is not None and not isinstance(background, Mapping):
        raise TextkinError('background must name its sets of texts, as in {"recipes": [...]}.')
    sets = {str(name): as_texts(texts, f"background[{name!r}]") for name, texts in (background or {}).items()}
    labels = np.repeat(np.arange(len(sets), dtype=np.int32) + first_label, [len(texts) for texts in sets.values()])
    return list(sets), [text for texts in sets.values() for text in texts], labels
