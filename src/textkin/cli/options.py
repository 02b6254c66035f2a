"""Options that several commands share, and the small steps that go with them."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from textkin.cli.show import notice
from textkin.errors import TextkinError

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from textkin.estimator.base import Classifier
    from textkin.files.table import Table

Source = Annotated[Path, Parameter(allow_leading_hyphen=True)]
Output = Annotated[Path, Parameter(alias="-o")]
Jobs = Annotated[int | None, Parameter(help="Threads. All cores by default.")]
AsJson = Annotated[bool, Parameter(name="--json", help="Print JSON, for programs.")]


@Parameter(name="*", group="Reading the file")
@dataclass(frozen=True)
class Reading:
    """How to read a user's file.

    Parameters
    ----------
    text
        A text column, by name or by number from 1. Repeat it to join several.
    label
        The label column.
    encoding
        The file's encoding, such as cp1252. Detected by default.
    header
        Whether the first row names the columns. Detected by default.
    """

    text: tuple[str, ...] = ()
    label: str | None = None
    encoding: str | None = None
    header: Annotated[bool | None, Parameter(negative="--no-header")] = None

    def open(
        self, source: Path | None, labels: Literal["required", "optional"], model: "Classifier | None" = None
    ) -> "AbstractContextManager[Table]":
        """Open a file, preferring the columns that `model` was trained on."""
        from textkin.files.table import ReadOptions, open_table

        options = ReadOptions(self.text, self.label, self.encoding, self.header)
        return open_table(source, options, labels=labels, trained_on=model.layout_ if model else None)

    def labelled(self, source: Path, model: "Classifier | None" = None) -> tuple["Table", list[str], list[str]]:
        """Read a whole file's texts and labels, and show any notices."""
        from textkin.files.table import read_labelled

        with self.open(source, "required", model) as table:
            texts, labels = read_labelled(table)
        show_notices(table)
        return table, texts, labels


DETECTED = Reading()


def read_texts(source: Path) -> list[str]:
    """Every text of a file, read with no flags."""
    with DETECTED.open(source, "optional") as table:
        texts = [text for batch in table.batches() for text in batch.texts]
    show_notices(table)
    return texts


def show_notices(table: "Table") -> None:
    """Tell the user what the reader guessed or mended."""
    for line in table.notices:
        notice(f"note: {line}")


def columns_taken(table: "Table") -> str:
    """As in: text from "subject" and "body", labels from "queue"."""
    text = "text from " + " and ".join(f'"{name}"' for name in table.text_columns)
    return text if table.label_column is None else f'{text}, labels from "{table.label_column}"'


def load_model(path: Path, jobs: int | None) -> "Classifier":
    """Load a file that must be a classifier."""
    from textkin.estimator.base import Classifier
    from textkin.loading import load

    model = load(path)
    if not isinstance(model, Classifier):
        raise TextkinError(f"{path} is an atlas, not a model. Train one with `textkin train DATA --atlas {path}`.")
    model.n_jobs = jobs
    return model
