"""What training found out: the cross-validated score, and what each part of the ensemble adds."""

from dataclasses import dataclass
from typing import Self

from textkin.classify.evaluation import Scores
from textkin.files.container import State

FOREIGN_NOTE = "the atlas does not know this language"


@dataclass(frozen=True)
class Contribution:
    """A member or the stacker. `adds` is the cross-validated accuracy with it less that without it, where measured."""

    name: str
    used: bool
    adds: float | None = None
    note: str = ""


@dataclass(frozen=True)
class Report:
    """`scores` and `baseline` are measured on `scored_rows` held-out rows, and are None if there were too few."""

    rows: int
    scored_rows: int
    scores: Scores | None
    baseline: Scores | None
    parts: list[Contribution]

    @classmethod
    def from_state(cls, state: State) -> Self:
        """The reverse of `dataclasses.asdict`."""
        scores, baseline = (state[name] and Scores(**state[name]) for name in ("scores", "baseline"))
        return cls(
            state["rows"], state["scored_rows"], scores, baseline, [Contribution(**part) for part in state["parts"]]
        )
