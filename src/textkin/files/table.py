"""The one reader of users' files: any supported input as batches of rows, texts and labels."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Literal

from textkin.errors import TextkinError
from textkin.files.atomic import PathLike
from textkin.files.cells import name_key
from textkin.files.columns import choose_columns
from textkin.files.formats import open_records
from textkin.files.labels import label_key, label_text, merge_spellings
from textkin.files.layout import Layout
from textkin.files.records import Records, Row
from textkin.files.source import TEXT_LIMIT, open_source

__all__ = ["Batch", "Layout", "ReadOptions", "Table", "label_key", "open_table", "read_labelled"]

BATCH_ROWS = 4096


@dataclass(frozen=True)
class ReadOptions:
    """What the user said about a file. Columns go by name, in any case, or by number from 1."""

    text: Sequence[str] = ()
    label: str | None = None
    encoding: str | None = None
    header: bool | None = None


@dataclass
class Batch:
    """Consecutive rows, each a list of cells or a JSON object, and the text of each."""

    rows: list[Row]
    texts: list[str]
    _read_labels: Callable[[], list[str | None]] = field(repr=False, compare=False)

    @cached_property
    def labels(self) -> list[str | None]:
        """Each row's label as typed, or None. Read on demand, so that odd labels do not stop a prediction."""
        return self._read_labels()


class Table:
    """An open input, and how it is being read."""

    def __init__(self, records: Records, texts: Sequence[int], label: int | None, needs_labels: bool) -> None:
        self.records = records
        self.needs_labels = needs_labels
        self.name = records.source.name
        self.format = records.format
        self.has_header = records.header is not None
        self.columns = records.columns
        self.text_columns = [self.columns[column] for column in texts]
        self.label_column = None if label is None else self.columns[label]
        self.layout = Layout(tuple(self.text_columns), self.label_column, self.has_header, len(self.columns))
        self._texts, self._label = texts, label
        self._rows = records.rows(texts, label)
        self._rows_read = 0

    @property
    def encoding(self) -> str:
        """The encoding in use. It is final once the first character beyond ASCII has been read."""
        return self.records.source.encoding

    @property
    def notices(self) -> list[str]:
        """One line for each guess or repair so far."""
        return self.records.source.notices.lines()

    def batches(self, size: int = BATCH_ROWS) -> Iterator[Batch]:
        """Yield the rows once, at most `size` and about four million characters at a time."""
        while rows := self.records.source.take(self._rows, size):
            parts = [self.records.texts(rows, column) for column in self._texts]
            texts = parts[0] if len(parts) == 1 else ["\n".join(filter(None, row)) for row in zip(*parts, strict=True)]
            if max(map(len, texts)) > TEXT_LIMIT:
                raise self.records.source.too_long(f"row {self._rows_read + texts.index(max(texts, key=len)) + 1}")
            self._rows_read += len(rows)
            yield Batch(rows, texts, partial(self._labels, rows))

    def _labels(self, rows: Sequence[Row]) -> list[str | None]:
        if self._label is None:
            return [None] * len(rows)
        place = f'"{self.label_column}" in {self.name}'
        return [
            value if isinstance(value, str) and value.strip() else label_text(value, place)
            for value in self.records.values(rows, self._label)
        ]


@contextmanager
def open_table(
    source: PathLike | None,
    options: ReadOptions,
    *,
    labels: Literal["required", "optional"],
    trained_on: Layout | None = None,
) -> Iterator[Table]:
    """Open a file, a pipe or standard input (None or "-"), and work out how to read it.

    `trained_on` is the layout of a model's training file, whose columns are preferred where they exist.
    """
    required = labels == "required"
    text = [options.text] if isinstance(options.text, str) else options.text
    chosen = [*text, *filter(None, [options.label])]
    names = ["text", "label", *(name for name in chosen if not name.isdecimal())]
    if trained_on and trained_on.has_header:
        names += [*trained_on.text, *filter(None, [trained_on.label])]
    must_split = required or options.label is not None or any(name.isdecimal() and name != "1" for name in text)
    with open_source(source, options.encoding) as opened:
        records = open_records(opened, set(map(name_key, names)) - {""}, options.header, must_split)
        yield Table(records, *choose_columns(records, text, options.label, required, trained_on), required)


def read_labelled(table: Table) -> tuple[list[str], list[str]]:
    """Return the texts and labels of the rows that have a label, with each label in one spelling."""
    texts, labels, rows = [], [], 0
    for batch in table.batches():
        rows += len(batch.rows)
        texts += [text for text, label in zip(batch.texts, batch.labels, strict=True) if label is not None]
        labels += [label for label in batch.labels if label is not None]
    if table.needs_labels and not rows:
        raise TextkinError(f"{table.name} has column names but no rows. Add a row for each labelled text.")
    if table.needs_labels and not labels:
        raise TextkinError(
            f'"{table.label_column}" is empty in every row of {table.name}. Fill it in, or choose another with --label.'
        )
    notices = table.records.source.notices
    if rows > len(labels) and table.label_column is not None:
        notices.tally("without a label", rows=rows - len(labels))
    return texts, merge_spellings(labels, notices)
