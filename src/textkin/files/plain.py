"""Plain lines: one text a line, whatever is in it."""

from collections.abc import Iterator, Sequence

from textkin.files.records import Records, Row
from textkin.files.source import Source


class PlainRecords(Records):
    """Every line is a row, blank ones too."""

    format = "lines"

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.columns = ["text"]

    def rows(self, text_columns: Sequence[int], label_column: int | None) -> Iterator[Row]:
        """Read every line."""
        head = self.source.head
        # A stray CR inside a line must not make two rows of it, but old Mac files end every line with one.
        ends_with_cr = head.count("\r") - head.count("\r\n") > head.count("\n")
        return ([line.rstrip("\r\n")] for line in self.source.lines("" if ends_with_cr else "\n"))
