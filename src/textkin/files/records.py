"""What every format gives the table: named columns, a sample to choose among them by, and a stream of rows."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any

from textkin.files.source import Source

Row = Any  # a list of strings, one for each column; from JSON, a dict

SAMPLE_ROWS = 1000


class Records(ABC):
    """The rows of one input. A format is a subclass, and a line in `formats.open_records`."""

    format: str
    columns: list[str]  # distinct and not blank
    header: list[str] | None = None  # the names as the file spells them, if it has any
    sample: Sequence[Sequence[str]] = ()
    separator = ","

    def __init__(self, source: Source) -> None:
        self.source = source

    @abstractmethod
    def rows(self, text_columns: Sequence[int], label_column: int | None) -> Iterator[Row]:
        """Read every row, once. Knowing the columns' roles lets a format mend rows that are out of shape."""

    def values(self, rows: Sequence[Row], column: int) -> list[Any]:
        """Return one column of the rows."""
        return list(map(itemgetter(column), rows))

    def texts(self, rows: Sequence[Row], column: int) -> list[str]:
        """Return one text column of the rows."""
        return self.values(rows, column)
