"""The base of classifiers that consist of their training texts."""

from typing import Any, Self

import numpy as np

from textkin.compression.stored import pack_texts, unpack_texts
from textkin.errors import require_intact
from textkin.estimator.base import Classifier
from textkin.estimator.inputs import as_labels, as_texts, encode_labels
from textkin.files.container import State, stored_array
from textkin.kernels import Array, Ints


class ExampleClassifier(Classifier):
    """Only texts, labels and settings are saved. A subclass derives the rest in `_learn`, on fitting and on loading."""

    texts_: list[str]
    codes_: Ints

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from these examples alone."""
        return self._keep(*self._training_rows(X, y), added=False)

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Add examples, of known classes or new ones. The result equals one `fit` on all examples so far.

        `classes` may name labels that have no example yet, so that the first call needs only one class.
        """
        texts = as_texts(X)
        labels = as_labels(y, len(texts))
        added = self.__sklearn_is_fitted__()
        named = [] if classes is None or not (texts or added) else as_labels(classes, len(classes))
        known = self.classes_.tolist() if added else []
        all_classes, codes = encode_labels(known + labels + named)
        new_codes = codes[len(known) : len(known) + len(labels)]
        if added:
            texts, new_codes = self.texts_ + texts, np.concatenate([codes[self.codes_], new_codes])
        return self._keep(texts, all_classes, new_codes, added)

    def _keep(self, texts: list[str], classes: Array, codes: Ints, added: bool) -> Self:
        self._learn(texts, codes, len(classes), added)
        self.texts_, self.codes_, self.classes_ = texts, codes, classes
        return self

    def _learn(self, texts: list[str], codes: Ints, class_count: int, added: bool) -> None:
        """Derive what prediction needs. If `added`, the examples begin with those of the last call."""
        raise NotImplementedError

    def _state(self) -> State:
        return {"texts": pack_texts(self.texts_), "codes": self.codes_}

    def _restore(self, state: State) -> None:
        texts = unpack_texts(state["texts"])
        require_intact(texts, "it has no examples")
        codes = stored_array(state, "codes", np.int32, len(texts), below=len(self.classes_))
        self._keep(texts, self.classes_, codes, added=False)
