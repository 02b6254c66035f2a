"""Taking objects and strings from JSON that may hold anything."""

import ast
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from textkin.wiki.readers.dump import Dump


def json_objects(lines: Iterable[str | bytes], dump: Dump) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each line's number and object, and count the lines that hold none."""
    for number, line in enumerate(lines, 1):
        try:
            value = json.loads(line)
        except (RecursionError, ValueError):
            value = None
        if isinstance(value, dict):
            yield number, value
        elif line.strip():
            dump.skip(f"line {number}")


def as_text(value: Any) -> str:
    """Return a string or a number as text, and anything else as none."""
    if isinstance(value, str):
        # JSON can hold half of a surrogate pair, which SQLite refuses.
        return (value if value.isascii() else value.encode(errors="replace").decode()).strip()
    return str(value) if isinstance(value, int | float) else ""


def as_names(value: Any) -> list[str]:
    """Return the names in a list, or in a string that spells out a list or divides them by "|"."""
    return list(filter(None, map(as_text, value if isinstance(value, list) else _split(as_text(value)))))


def _split(cell: str) -> list[Any]:
    if cell.startswith("[") and cell.endswith("]"):
        for parse in (json.loads, ast.literal_eval):  # dataframes write lists to CSV as Python does
            with suppress(MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
                if isinstance(names := parse(cell), list):
                    return names
    return cell.split("|")
