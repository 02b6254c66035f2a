"""Showing results on standard output, and notices on standard error."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_NUMBER = re.compile(r"[-+]?[\d,.]+%?|")


def printable(text: object) -> str:
    """One line that cannot steer the terminal: labels and names come from users' files."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], str(text))


def say(text: str = "") -> None:
    """Print a line of the result."""
    print(printable(text))


def notice(text: str) -> None:
    """Print a line that is not part of the result."""
    print(printable(text), file=sys.stderr)


def print_json(value: Any) -> None:
    """Print a result for programs."""
    print(json.dumps(value, indent=2))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns, with numbers to the right."""
    from rich.cells import cell_len

    lines = [[printable(cell) for cell in row] for row in [header, *rows]]
    columns = list(zip(*lines, strict=True))
    widths = [max(map(cell_len, column)) for column in columns]
    numeric = [number > 0 and all(map(_NUMBER.fullmatch, column[1:])) for number, column in enumerate(columns)]
    for line in lines:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = [gap + cell if right else cell + gap for cell, gap, right in zip(line, gaps, numeric, strict=True)]
        print("  ".join(cells).rstrip())


def percent(share: float) -> str:
    """A share from 0 to 1, as in 91.3%."""
    return f"{share:.1%}"
