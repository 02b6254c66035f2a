"""Rows with new columns, as delimited text or JSON. Work goes a column at a time, which keeps the loops in C."""

import json
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import repeat
from json.encoder import encode_basestring
from typing import IO, Any

from textkin.files.cells import NUMBER, cell_text, distinct_names
from textkin.files.json_records import JsonRecords
from textkin.files.records import Records, Row

Columns = Sequence[Sequence[Any]]

_FORMULA = re.compile(r"\s*[=+\-@].*\w", re.DOTALL)
_FORMULA_STARTS = frozenset("=+-@ \t\r\n")


class Writer(ABC):
    """Writes one format to an open stream."""

    def __init__(self, stream: IO[bytes], records: Records, new_columns: Sequence[str]) -> None:
        self._stream, self._records, self._wanted = stream, records, new_columns

    @abstractmethod
    def write(self, rows: Sequence[Row], added: Columns) -> None:
        """Write the rows, each followed by its value from every added column."""

    @abstractmethod
    def finish(self) -> None:
        """Write what could not be written before the last row."""

    def _new_names(self) -> list[str]:
        names = distinct_names(self._wanted, self._records.columns)
        for wanted, name in zip(self._wanted, names, strict=True):
            if name != wanted:
                self._records.source.notices.add(f'The input has a column "{wanted}", so the new one is "{name}".')
        return names

    def _put(self, text: str) -> None:
        # Half a surrogate pair, which JSON can hold and UTF-8 cannot, goes out as its JSON escape.
        self._stream.write(text.encode(errors="backslashreplace"))


class DelimitedWriter(Writer):
    """CSV or TSV. With a `spool`, rows wait there until the input has shown all of its columns."""

    def __init__(
        self,
        stream: IO[bytes],
        records: Records,
        new_columns: Sequence[str],
        separator: str,
        header: bool,
        spool: IO[str] | None,
    ) -> None:
        super().__init__(stream, records, new_columns)
        self._separator, self._header_due, self._spool = separator, header, spool

    def write(self, rows: Sequence[Row], added: Columns) -> None:
        """Write or spool the rows."""
        columns = [self._records.values(rows, column) for column in range(len(self._records.columns))]
        if self._spool:
            self._spool.write(json.dumps([columns, added]) + "\n")
        else:
            self._write_header()
            self._write_columns([*columns, *added])

    def finish(self) -> None:
        """Write the header if no row has, and any spooled rows."""
        self._write_header()
        if self._spool:
            self._spool.seek(0)
            for columns, added in map(json.loads, self._spool):
                late = [[""] * len(columns[0])] * (len(self._records.columns) - len(columns))
                self._write_columns([*columns, *late, *added])

    def _write_header(self) -> None:
        if self._header_due:
            self._header_due = False
            self._write_columns(
                [[name] for name in (self._records.header or self._records.columns) + self._new_names()]
            )

    def _write_columns(self, columns: Columns) -> None:
        rows = zip(*map(self._cells, columns), strict=True)
        self._put("\n".join(map(self._separator.join, rows)) + "\n")

    def _cells(self, values: Sequence[Any]) -> Iterable[str]:
        kinds = set(map(type, values))
        if kinds <= {int, float}:
            return map(repr, values)
        cells = values if kinds == {str} else map(cell_text, values)
        cells = [_disarm(cell) if cell[:1] in _FORMULA_STARTS else cell for cell in cells]
        mark = self._separator
        return [
            '"' + cell.replace('"', '""') + '"' if mark in cell or '"' in cell or "\n" in cell or "\r" in cell else cell
            for cell in cells
        ]


def _disarm(cell: str) -> str:
    """A leading apostrophe makes a spreadsheet show what it would otherwise run."""
    return "'" + cell if _FORMULA.match(cell) and not NUMBER.fullmatch(cell) else cell


class JsonWriter(Writer):
    """One object a line; as an `array`, with brackets and commas around them."""

    def __init__(self, stream: IO[bytes], records: Records, new_columns: Sequence[str], array: bool) -> None:
        super().__init__(stream, records, new_columns)
        self._array, self._started = array, False
        self._names = self._new_names()

    def write(self, rows: Sequence[Row], added: Columns) -> None:
        """Write the rows."""
        records = self._records
        if not isinstance(records, JsonRecords):
            columns = [records.values(rows, column) for column in range(len(records.columns))]
            objects = _extend(repeat("{"), [*records.columns, *self._names], [*columns, *added], first=True)
        elif all(rows) and all(map(set(self._names).isdisjoint, rows)):
            # Line ends in valid JSON lie between values, where a space does as well.
            openings = [row.spelling[:-1].replace("\n", " ").replace("\r", " ") for row in rows]
            objects = _extend(openings, self._names, added, first=False)
        else:
            objects = [self._rebuild(row, values) for row, *values in zip(rows, *added, strict=True)]
        if self._array:
            self._put((",\n" if self._started else "[\n") + ",\n".join(objects))
        else:
            self._put("\n".join(objects) + "\n")
        self._started = True

    def finish(self) -> None:
        """Close the array."""
        if self._array:
            self._put("\n]\n" if self._started else "[]\n")

    def _rebuild(self, row: Row, values: Sequence[Any]) -> str:
        """For an object with no keys, or with a late one that an earlier row's new column already uses."""
        names = distinct_names(self._names, row)
        if names != self._names:
            self._records.source.notices.tally(f"already using a new column's name, so given {', '.join(names)}")
        return json.dumps(row | dict(zip(names, values, strict=True)), ensure_ascii=False)


def _extend(openings: Iterable[str], names: Sequence[str], columns: Columns, first: bool) -> list[str]:
    """Finish unclosed JSON objects with a member from each column. `first` says that they have none so far."""
    pieces = [openings]
    for index, (name, values) in enumerate(zip(names, columns, strict=True)):
        comma = "" if first and index == 0 else ", "
        pieces += [repeat(f"{comma}{encode_basestring(name)}: "), _json_values(values)]
    return list(map("".join, zip(*pieces, repeat("}"), strict=False)))


def _json_values(values: Sequence[Any]) -> Iterable[str]:
    kinds = set(map(type, values))
    if kinds == {str}:
        return map(encode_basestring, values)
    if kinds == {int} or (kinds == {float} and all(map(math.isfinite, values))):
        return map(repr, values)
    return (json.dumps(value, ensure_ascii=False) for value in values)
