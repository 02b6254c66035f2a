"""The default classifier."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Self

import numpy as np

from textkin.atlas.atlas import Atlas
from textkin.classify.ensemble import MEMBERS, Ensemble
from textkin.classify.members.base import Examples
from textkin.classify.members.topics import TopicsMember
from textkin.classify.report import Report
from textkin.classify.training import Plan, train
from textkin.compression.stored import pack_texts, unpack_texts
from textkin.errors import TextkinError
from textkin.estimator.base import Classifier
from textkin.estimator.corpus import map_texts
from textkin.estimator.inputs import as_seed, class_names
from textkin.files.atomic import PathLike
from textkin.files.container import State, stored_array
from textkin.grams.bayes import Background
from textkin.kernels import Floats
from textkin.wiki.store import Wiki


class TextClassifier(Classifier):
    """An ensemble that needs no tuning, from one example per class to a million rows.

    Its members are "linear" (word and character grams), "topics" (an atlas), "grams" (gram Bayes), "vocabulary" (gram
    Bayes over other sets of texts) and "compression".
    They are blended on out-of-fold scores, XGBoost corrects the blend, and any part that does not earn its cost on the
    training data is left out.

    Parameters
    ----------
    atlas : "default", None, a path or an Atlas
    wiki : a path or a Wiki, optional
        Refine the atlas on this wiki while fitting.
    background : {name: texts}, optional
        Further sets of texts, which join the vocabulary member.
    keep_examples : bool
        Store the training texts in the model, which admits the compression member.
    members : list of str, optional
        Use exactly these members.
    stacker : bool, optional
        Force XGBoost on or off.
    n_jobs : int, optional
        Threads; all cores by default. The result does not depend on it.
    random_state : int

    Attributes
    ----------
    classes_ : array
    members_ : list of str
        The members in use.
    report_ : Report
        The cross-validated scores, and what each part adds.

    Examples
    --------
    >>> model = TextClassifier().fit(["The striker scored twice.", "Shares fell as rates rose."], ["a", "b"])
    >>> model.predict(["A goalkeeper is injured", "Banks report profits"]).tolist()
    ['a', 'b']
    """

    kind = "ensemble"

    def __init__(
        self,
        atlas: Atlas | PathLike | None = "default",
        *,
        wiki: Wiki | PathLike | None = None,
        background: Background | None = None,
        keep_examples: bool = False,
        members: Sequence[str] | None = None,
        stacker: bool | None = None,
        n_jobs: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.atlas = atlas
        self.wiki = wiki
        self.background = background
        self.keep_examples = keep_examples
        self.members = members
        self.stacker = stacker
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from texts and their labels."""
        texts, classes, labels = self._training_rows(X, y)
        atlas = None if self.atlas is None else Atlas.open(self.atlas)
        if self.stacker not in (None, True, False):
            raise TextkinError(f"stacker cannot be {self.stacker!r}. Give True, False, or None to let the data decide.")
        seed = as_seed(self.random_state)
        if self.wiki is not None:
            if atlas is None:
                raise TextkinError("a wiki refines an atlas. Leave out either the wiki or atlas=None (--atlas none).")
            atlas = atlas.refine(self.wiki, texts, classes[labels], random_state=seed, n_jobs=self.n_jobs)
        candidates, forced = self._candidates(atlas)
        plan = Plan(
            candidates,
            forced,
            self.stacker,
            class_names(classes),
            len(classes),
            atlas,
            self.background,
            seed,
            self.n_jobs,
        )
        examples = Examples(texts, labels)
        self.ensemble_, self.report_ = train(examples, plan)
        self.examples_ = examples if self.keep_examples else None
        self.classes_ = classes
        return self

    @property
    def members_(self) -> list[str]:
        """The members in use."""
        return [name for name in self.ensemble_.weights if name in MEMBERS]

    def predict_proba(self, X: Any) -> Floats:
        """Return a row for each text and a column for each of `classes_`. Rows sum to 1."""
        texts = self._query_rows(X)
        return map_texts(self.ensemble_.chances, texts, len(self.classes_), self.n_jobs)

    def _candidates(self, atlas: Atlas | None) -> tuple[list[str], set[str]]:
        """The members to try, and those of them that must stay."""
        barred = {}
        if atlas is None:
            barred["topics"] = "needs an atlas. Leave out atlas=None (--atlas none)"
        if not self.background and not (atlas and atlas.refinement):
            barred["vocabulary"] = (
                "needs other texts. Give a wiki (--wiki), a refined atlas or background (--background)"
            )
        if not self.keep_examples:
            barred["compression"] = "stores the training texts. Allow that with keep_examples=True (--keep-examples)"
        if self.members is None:
            return [name for name in MEMBERS if name not in barred], {"linear"}
        forced = {self.members} if isinstance(self.members, str) else set(self.members)
        if not forced or not forced <= set(MEMBERS):
            raise TextkinError(f"members cannot be {self.members!r}. Choose from {', '.join(MEMBERS)}.")
        for name in sorted(forced & set(barred)):
            raise TextkinError(f"the {name} member {barred[name]}.")
        if self.background and "vocabulary" not in forced:
            raise TextkinError('background is used by the vocabulary member. Add "vocabulary" to members.')
        return [name for name in MEMBERS if name in forced], forced

    def _settings(self) -> State:
        # Background texts and the paths of an atlas and a wiki are the trainer's own business.
        members = None if self.members is None else self.members_
        atlas = "default" if self.atlas == "default" else None
        return {**super()._settings(), "atlas": atlas, "wiki": None, "background": None, "members": members}

    def _state(self) -> State:
        examples = self.examples_ and {"texts": pack_texts(self.examples_.texts), "labels": self.examples_.labels}
        return {"ensemble": self.ensemble_.to_state(), "report": asdict(self.report_), "examples": examples}

    def _restore(self, state: State) -> None:
        classes, self.examples_ = len(self.classes_), None
        if stored := state["examples"]:
            texts = unpack_texts(stored["texts"])
            self.examples_ = Examples(texts, stored_array(stored, "labels", np.int32, len(texts), below=classes))
        self.ensemble_ = Ensemble.from_state(state["ensemble"], classes, self.examples_)
        self.report_ = Report.from_state(state["report"])
        for member in self.ensemble_.members:
            if isinstance(member, TopicsMember) and self.atlas is None:
                self.atlas = Atlas(member.atlas.topics.unrefined(), member.atlas.credit)  # for fitting again
