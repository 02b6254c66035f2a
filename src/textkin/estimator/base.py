"""The base of every classifier: scikit-learn's conventions, and saving."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from textkin.errors import require_intact
from textkin.estimator.inputs import as_labels, as_texts, class_array, encode_labels
from textkin.files import container
from textkin.files.atomic import PathLike
from textkin.files.container import State
from textkin.files.layout import Layout
from textkin.kernels import Array, Floats, Ints


class Classifier(ClassifierMixin, BaseEstimator):
    """A subclass supplies `fit`, `predict_proba`, `_state` and `_restore`, and takes `n_jobs`."""

    kind: ClassVar[str]
    """The name that saved files know this class by. It never changes."""

    classes_: Array
    n_jobs: int | None
    layout_: Layout | None = None
    """How the training file was read, if the model came from one. Later files are read alike."""

    def predict_proba(self, X: Any) -> Floats:
        """Return a row for each text and a column for each of `classes_`. Rows sum to 1."""
        raise NotImplementedError

    def predict(self, X: Any) -> Array:
        """Return each text's most probable label, as it was given to `fit`."""
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def save(self, path: PathLike) -> None:
        """Write the model to one file, replacing it atomically. `textkin.load` reads it."""
        self._check_fitted()
        state = {"settings": self._settings(), "classes": self.classes_.tolist(), "model": self._state()}
        container.write(path, self.kind, {**state, "layout": self.layout_ and self.layout_.to_json()})

    @classmethod
    def from_state(cls, state: State) -> Self:
        """Rebuild a model from what `save` wrote."""
        model = cls(**state["settings"])
        classes = state["classes"]
        plain = isinstance(classes, list) and all(isinstance(label, str | int | float) for label in classes)
        require_intact(plain and len(set(classes)) == len(classes) >= 2, "its classes are not valid")
        model.classes_ = class_array(classes)
        model.layout_ = state["layout"] and Layout.from_json(state["layout"])
        model._restore(state["model"])
        return model

    def _settings(self) -> State:
        """The constructor's arguments, as JSON. Threads belong to the machine, not to the model."""
        return {name: value for name, value in self.get_params(deep=False).items() if name != "n_jobs"}

    def _state(self) -> State:
        """Everything learned but the classes."""
        raise NotImplementedError

    def _restore(self, state: State) -> None:
        """The reverse of `_state`. It must check whatever a kernel will index with."""
        raise NotImplementedError

    @staticmethod
    def _training_rows(X: Any, y: Any) -> tuple[list[str], Array, Ints]:
        """Return texts, classes and label codes. Set `classes_` last, as it marks the model as fitted."""
        texts = as_texts(X)
        return texts, *encode_labels(as_labels(y, len(texts)))

    def _query_rows(self, X: Any) -> list[str]:
        self._check_fitted()
        return as_texts(X)

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"this {type(self).__name__} has not been trained. Call fit first.")

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags
