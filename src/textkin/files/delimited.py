"""CSV and TSV: rows of cells, mended where that is safe and refused where it is not."""

import csv
import re
from collections.abc import Iterator, Sequence, Set
from itertools import chain, islice, repeat, tee

from textkin.errors import TextkinError
from textkin.files.cells import distinct_names
from textkin.files.dialect import NO_SEPARATOR, Dialect
from textkin.files.header import find_start, usual_width
from textkin.files.records import SAMPLE_ROWS, Records, Row
from textkin.files.source import Source

# A row's first line number, its cells, and a doubt: the lines of a row that spans several, or _STRAY_QUOTE.
Parsed = tuple[int, list[str], Sequence[str] | None]
_STRAY_QUOTE = ("",)


class DelimitedRecords(Records):
    """Every row comes out with one cell for each column."""

    def __init__(self, source: Source, dialect: Dialect, expected: Set[str], header: bool | None) -> None:
        super().__init__(source)
        self._dialect = dialect
        self._glue = dialect.separator + " " * dialect.spaced
        self._spill: tuple[int, ...] = ()
        self._leading_labels: set[str] = set()
        self.format = "tsv" if dialect.separator == "\t" else "csv"
        if dialect.separator in ";|":
            self.separator = dialect.separator
        parsed = self._parse()
        first = source.take(parsed, SAMPLE_ROWS)
        rows = [cells for _, cells, _ in first]
        if not any(cell.strip() for row in rows for cell in row):
            raise TextkinError(f"{source.name} is empty. Give a file with one text a row.")
        start, has_header = find_start(source, rows, expected, header)
        if has_header:
            self.header = rows[start] or [""]
        names = self.header or [""] * usual_width(rows[start:])
        self.columns = distinct_names(name.strip() or f"column{number}" for number, name in enumerate(names, 1))
        body = rows[start + has_header :]
        self.sample = [row for row in body if not any(row[len(names) :])] or body
        self._parsed = chain(first[start + has_header :], parsed)

    def rows(self, text_columns: Sequence[int], label_column: int | None) -> Iterator[Row]:
        """Read every row. Blank lines are no rows, nor are the empty rows that spreadsheets leave below a table."""
        self._spill = self._spill_columns(text_columns, label_column)
        if label_column == 0:
            self._leading_labels = {row[0] for row in self.sample if len(row) > 1}
        return self._rows(text_columns)

    def texts(self, rows: Sequence[Row], column: int) -> list[str]:
        """Return one text column, with whatever spilled from it."""
        texts = self.values(rows, column)
        if self._spill and column == self._spill[0] - 1:
            for index, row in enumerate(rows):
                if any(row[column + 1 :]):
                    texts[index] = self._glue.join(filter(None, row[column:]))
                    self.source.notices.tally("with text spilling into unnamed columns, read as part of the text")
        return texts

    def _spill_columns(self, text_columns: Sequence[int], label_column: int | None) -> tuple[int, ...]:
        """A spreadsheet that split some texts at their commas leaves nameless, nearly empty columns after them."""
        after = max(text_columns) + 1
        if not self.header or any(map(str.strip, self.header[after:])) or (label_column or 0) >= after:
            return ()
        filled = sum(1 for row in self.sample if any(row[after:]))
        return tuple(range(after, len(self.columns))) if 2 * filled <= len(self.sample) else ()

    def _rows(self, text_columns: Sequence[int]) -> Iterator[Row]:
        width, notices = len(self.columns), self.source.notices
        empty_rows = 0
        for line, cells, doubt in self._parsed:
            if len(cells) != width or doubt or not any(cells):
                if width > 1 and not any(map(str.strip, cells)):
                    empty_rows += len(cells) > 1
                    continue
                cells = self._mend(f"line {line}", cells, doubt, text_columns)
            if empty_rows:
                yield from repeat([""] * width, empty_rows)
                empty_rows = 0
            yield cells
        if empty_rows:
            notices.tally("of empty cells below the table skipped", rows=empty_rows)

    def _mend(
        self, place: str, cells: list[str], doubt: Sequence[str] | None, text_columns: Sequence[int]
    ) -> list[str]:
        width, tally = len(self.columns), self.source.notices.tally
        if doubt is _STRAY_QUOTE:
            if len(cells) != width:
                raise TextkinError(
                    f"{self.source.name}, {place}: a quote mark is unclosed or out of place. "
                    'Put the whole cell in quotes, and write each quote mark inside it as "".'
                )
            tally("with an unclosed or stray quote mark, read as an ordinary character", place)
        elif doubt and (width > 1 or not self.header) and self._look_like_rows(doubt):
            tally("quoted across lines that each look like a row; check for a stray quote mark", place)
        while len(cells) > width and not cells[-1].strip():
            cells.pop()
        if (extra := len(cells) - width) > 0:
            if len(text_columns) > 1:
                raise TextkinError(
                    f"{self.source.name}, {place}: the row has {len(cells)} cells where {width} are expected. "
                    "Put quotes around the text that holds the separator."
                )
            text = slice(text_columns[0], text_columns[0] + extra + 1)
            cells[text] = [self._glue.join(cells[text])]
            tally("with too many cells, read as an unquoted separator in the text", place)
        elif len(cells) == 1 and self._leading_labels and cells[0] not in self._leading_labels:
            cells = [""] * text_columns[0] + cells  # a stray line must not become a class
            tally("with no separator, read as text without a label", place)
        elif extra < 0 and width > 1:
            tally("with too few cells, filled with empty ones", place)
        return cells + [""] * (width - len(cells))

    def _look_like_rows(self, lines: Sequence[str]) -> bool:
        return all(self._dialect.structural_separators(line) >= len(self.columns) - 1 for line in lines)

    def _parse(self) -> Iterator[Parsed]:
        """Parse strictly. A row whose quoting fails is cut back to its first line, so it cannot swallow the next."""
        done = self._dialect.skipped_lines
        lines: Iterator[str] = islice(self.source.lines(), done, None)
        while True:
            ahead, lines = tee(lines)
            reader, before = self._dialect.reader(ahead), done
            try:
                for cells in reader:
                    span = before + reader.line_num - done
                    first = next(lines)
                    yield done + 1, cells, [first, *islice(lines, span - 1)] if span > 1 else None
                    done += span
                return
            except csv.Error as error:
                done += 1
                if "field limit" in str(error):
                    raise self.source.too_long(f"line {done}", "Shorten it, or close its quotes.") from error
                yield done, self._split_around_stray_quote(next(lines)), _STRAY_QUOTE

    def _split_around_stray_quote(self, line: str) -> list[str]:
        """Unquote the cells that are well quoted, and take the others as they stand."""
        mark, quote = re.escape(self._dialect.separator), self._dialect.quote or NO_SEPARATOR
        space = " *" * self._dialect.spaced
        cell = rf"{space}(?:{quote}((?:[^{quote}]|{quote * 2})*+){quote} *|([^{mark}]*)){mark}"
        found = re.findall(cell, line.rstrip("\r\n") + self._dialect.separator)
        return [bare or quoted.replace(quote * 2, quote) for quoted, bare in found]
