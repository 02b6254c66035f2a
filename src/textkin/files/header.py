"""Finding where a table starts, and whether its first row names the columns."""

from collections import Counter
from collections.abc import Sequence, Set
from typing import NamedTuple

from textkin.errors import TextkinError
from textkin.files.cells import LABEL_NAMES, NUMBER, TEXT_NAMES, Profile, fold, is_id_name, name_key, word_count
from textkin.files.source import Source

Rows = Sequence[Sequence[str]]

_TITLE_ROWS = 20
_NAMES_READ = 1000
_ENOUGH_TO_COMPARE = 8
_CERTAIN = 2  # the score of a row that can only be a header


class Start(NamedTuple):
    """The index of a table's first row, below any titles, and whether that row is a header."""

    row: int
    is_header: bool


def named_row(rows: Rows, expected: Set[str]) -> int | None:
    """Return the index of an early row that is beyond doubt a header. `expected` holds keys of likely names."""
    scores = [
        _name_score(row, rows[index + 1 :], expected) if index == 0 or _interrupts(index, rows) else 0
        for index, row in enumerate(rows[:_TITLE_ROWS])
    ]
    return scores.index(max(scores)) if max(scores, default=0) >= _CERTAIN else None


def find_start(source: Source, rows: Rows, expected: Set[str], header: bool | None) -> Start:
    """Decide from the first rows, unless `header` does. Every guess leaves a notice."""
    if header is False:
        return Start(0, False)
    start = named_row(rows, expected)
    if start is not None and len(rows[start]) == 1 and header is None and source.suffix not in ("csv", "tsv"):
        source.notices.add(_took_as_names(rows[start]))  # it may be the first of some plain lines
    if start is None:
        start = _below_titles(rows)
        if header is None:
            header = _guess_header(source, rows[start], rows[start + 1 :], expected)
            source.notices.add(
                _took_as_names(rows[start])
                if header
                else "Found no header, so the first row is data. If it names the columns, use --header."
            )
        if not header and _filled(rows[start - 1]):
            start = 0  # with no header or gap below them, these are rows that lack a label
    if titles := [row for row in rows[:start] if _filled(row)]:
        source.notices.tally("above the table skipped", _excerpt(titles[0]), len(titles))
    return Start(start, header is not False)


def usual_width(rows: Rows) -> int:
    """Return the least common-enough number of cells. Unquoted separators in texts only ever add to it."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return min((width for width, count in widths.items() if 4 * count >= max(widths.values())), default=1)


def _filled(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def _excerpt(row: Sequence[str]) -> str:
    words = " ".join(", ".join(filter(None, row))[:200].split())
    return f'"{words[:60]}{"..." * (len(words) > 60)}"'


def _took_as_names(row: Sequence[str]) -> str:
    return f"Took {_excerpt(row)} as the header. If that row is data, use --no-header."


def _below_titles(rows: Rows) -> int:
    """Titles fill fewer cells than the table's rows do: just one, unless a gap sets them apart."""
    filled = [_filled(row) for row in rows[:_TITLE_ROWS]]
    full = next((index for index, count in enumerate(filled) if count == max(filled)), 0)
    if full and not filled[full - 1]:
        return full
    return next((index for index, count in enumerate(filled) if count > 1), 0)


def _name_score(row: Sequence[str], below: Rows, expected: Set[str]) -> int:
    """Count the familiar names in a row. A word that recurs in its column, as the label "question" may, is data."""
    score = 0
    for column, key in enumerate(map(name_key, row[:_NAMES_READ])):
        weight = _CERTAIN if key in expected else int(key in TEXT_NAMES or key in LABEL_NAMES or is_id_name(key))
        if weight and not any(row[column] in other[column : column + 1] and other != row for other in below):
            score += weight
    return score


def _interrupts(index: int, rows: Rows) -> bool:
    """A header below titles shares no value with other rows, unlike the data row whose text is the word "text"."""
    row = rows[index]
    set_apart = _filled(row) > 1 or (len(row) == 1 and not _filled(rows[index - 1]) and usual_width(rows) == 1)
    others = (pair for other in rows if other != row for pair in zip(row, other, strict=False))
    return set_apart and not any(cell and cell == other for cell, other in others)


def _looks_like_name(cell: str) -> bool:
    return word_count(cell) <= 4 and len(cell) <= 40 and not cell.rstrip().endswith((".", "!", "?", "。"))


def _guess_header(source: Source, row: Sequence[str], below: Rows, expected: Set[str]) -> bool:
    """A header stands out from the columns under it, and a row of data fits in."""
    named = _name_score(row, below, expected) > 0
    cells = [(cell, Profile(below, column)) for column, cell in enumerate(row) if cell.strip()]
    if len(row) == 1 or not cells:
        return named
    if any(NUMBER.fullmatch(cell) or fold(cell) in column.counts for cell, column in cells):
        return False
    if any((column.numeric or column.dated) and not any(map(str.isdigit, cell)) for cell, column in cells):
        return True
    if not all(_looks_like_name(cell) for cell, _ in cells):
        return False
    if named or any(_stands_out(cell, column) for cell, column in cells):
        return True
    if not any(column.values for _, column in cells) or any(word_count(cell) > 1 for cell, _ in cells):
        return False
    raise TextkinError(
        f"{source.name} starts with {_excerpt(row)}, which could be column names or data. "
        "Say which with --header or --no-header."
    )


def _stands_out(cell: str, column: Profile) -> bool:
    if word_count(cell) == 1 and column.words >= 3:
        return True
    if len(column.values) < _ENOUGH_TO_COMPARE:
        return False
    shorter_than_every_text = column.words >= 3 and len(cell) < min(map(len, column.values))
    new_labels_are_rare = sum(count == 1 for count in column.counts.values()) <= 0.05 * len(column.values)
    return shorter_than_every_text or new_labels_are_rare
