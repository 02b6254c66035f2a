"""Telling how delimited text is separated and quoted, and whether it is a table at all."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from textkin.files.cells import TEXT_NAMES, Profile, name_key
from textkin.files.header import named_row, usual_width
from textkin.files.source import TEXT_LIMIT, Source

if TYPE_CHECKING:
    from _csv import Reader

NO_SEPARATOR = "\x1f"  # for a single column: a character that texts do not hold
_SEPARATORS = "\t;,|"  # where two fit equally well, the earlier is meant
_EXCEL_HINT = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t]*\s*', re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    """How the cells of a line are marked off."""

    separator: str
    quote: str | None = '"'
    escape: str | None = None
    spaced: bool = False  # a space follows each separator
    skipped_lines: int = 0

    def reader(self, lines: Iterable[str], strict: bool = True) -> "Reader":
        """Return a csv reader for the lines."""
        # The csv module has one limit for the whole process, so it is only ever raised.
        csv.field_size_limit(max(csv.field_size_limit(), TEXT_LIMIT))
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            escapechar=self.escape,
            skipinitialspace=self.spaced,
            strict=strict,
        )

    def structural_separators(self, line: str) -> int:
        """Count a line's separators, leaving out those that read as punctuation: "well, yes" and "1,000"."""
        if self.separator == "\t":
            return line.lstrip().count("\t")
        mark = re.escape(self.separator)
        return len(re.findall(rf"{mark}(?!\s)(?!(?<=\d,)\d{{3}}\b)", line))


def find_dialect(source: Source, expected: Set[str], must_split: bool) -> Dialect | None:
    """Return the input's dialect, or None for plain lines. `must_split` says that the user expects several columns."""
    lines = source.head_lines
    if hint := _EXCEL_HINT.fullmatch(lines[0]):
        return replace(_with_quoting(hint[1], lines[1:]), skipped_lines=1)
    trials = [_Trial(_with_quoting(mark, lines), lines, expected) for mark in _SEPARATORS if mark in source.head]
    best = max(trials, key=_Trial.rank, default=None)
    declared = source.suffix in ("csv", "tsv")
    first = name_key(lines[0].strip().strip('"'))
    one_name = len(lines) > 1 - declared and (first in expected or (declared and first in TEXT_NAMES))
    if best and best.is_table(declared, must_split) and (best.named or not one_name):
        return best.dialect
    return Dialect(NO_SEPARATOR) if declared or one_name else None


class _Trial:
    """The first lines as one dialect reads them."""

    def __init__(self, dialect: Dialect, lines: Sequence[str], expected: Set[str]) -> None:
        self.dialect = dialect
        rows = list(_lenient_rows(dialect, lines))
        header = named_row(rows, expected)
        self.named = header is not None and len(rows[header]) > 1
        self.rows = rows[header:] if self.named else rows
        widths = Counter(len(row) for row in self.rows if len(row) > 1)
        count = len(self.rows) or 1
        self.split = widths.total() / count
        self.even = max(widths.values(), default=0) / count
        # Counted on the lines as written, but against the rows, because a row may span lines.
        self.structural = min(1.0, sum(1 for line in lines if dialect.structural_separators(line)) / count)

    def rank(self) -> tuple[float, ...]:
        halved_quotes = sum(cell.count('"') % 2 for row in self.rows for cell in row)
        return self.named, self.split + self.even + self.structural / 2, -halved_quotes

    def is_table(self, declared: bool, must_split: bool) -> bool:
        """Sentences hold commas too, so the less that announces a table, the more it has to look like one."""
        if must_split or (declared and self.named):
            return self.named or self.split >= 0.5
        if declared:
            return min(self.split, self.structural) > 0.5 and (self.even > 0.5 or self._has_key_column())
        regular = len(self.rows) > 1 and self.even >= 0.9
        if self.named:
            return regular or min(self.split, self.structural) >= 0.5
        if len(self.rows) < 2 or min(self.split, self.structural) < 0.9:
            return False
        return (regular and self.dialect.separator == "\t") or self._has_key_column()

    def _has_key_column(self) -> bool:
        """Pieces of sentences do not line up as ids, numbers or labels."""
        return any(
            column.numeric
            or column.serial
            or (column.repeats and column.words < 5)
            or (column.words == 1 and len(column.values) >= 5)
            for column in (Profile(self.rows, index) for index in range(usual_width(self.rows)))
        )


def _lenient_rows(dialect: Dialect, lines: Sequence[str]) -> Iterator[list[str]]:
    try:
        yield from (row for row in dialect.reader(lines, strict=False) if any(map(str.strip, row)))
    except csv.Error:
        return  # a text over the limit, which reading reports with its line


def _with_quoting(separator: str, lines: Sequence[str]) -> Dialect:
    """Standard quoting holds unless the lines contradict it and bear out another kind."""
    text = "".join(lines)
    spaced = separator != " " and text.count(separator + " ") > 0.8 * text.count(separator)
    standard = Dialect(separator, spaced=spaced)

    def cells_opened_by(quote: str) -> int:
        return len(re.findall(rf"(?:^|{re.escape(separator)} ?){quote}", text, re.MULTILINE))

    if separator == "\t":
        # Many programs write tab-separated text with no quoting at all, so a text may begin with a quote mark.
        unquoted = replace(standard, quote=None)
        rows = list(_lenient_rows(unquoted, lines))
        bare_quotes = any('"' in cell and '"' not in (cell[0], cell[-1]) for row in rows for cell in row)
        contradicted = bare_quotes or _count_rows(standard, lines) != _count_rows(unquoted, lines)
        if contradicted and len(set(map(len, rows))) == 1:
            return unquoted
    others = []
    if '\\"' in text and _count_rows(standard, lines) is None:
        others.append(replace(standard, escape="\\"))
    if 2 * cells_opened_by("'") > len(lines) and not cells_opened_by('"'):
        others.append(replace(standard, quote="'"))
    return next((other for other in others if _count_rows(other, lines)), standard)


def _count_rows(dialect: Dialect, lines: Sequence[str]) -> int | None:
    """None if a quote is out of place. One still open at the end is not, as the lines are only the file's start."""
    count = 0
    try:
        for _ in dialect.reader(lines):
            count += 1
    except csv.Error as error:
        return count + 1 if "end of data" in str(error) else None
    return count
