"""JSON objects, one a line or in one array. One scanner streams both, however they are spread over lines."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from textkin.errors import TextkinError
from textkin.files.cells import cell_text
from textkin.files.records import SAMPLE_ROWS, Records, Row
from textkin.files.source import TEXT_LIMIT, Source

_OPENING = re.compile(r'\s*(\[\s*)?\{\s*("[^\n]*"\s*:|\}\s*[,\]\n])')
_ARRAY_OPENING = re.compile(r"\s*\[")
_VALUE_START = re.compile(r"[^\s,]")


def looks_like_json(source: Source) -> bool:
    """Tell by the input's name or its first characters."""
    return source.suffix in ("json", "jsonl", "ndjson") or bool(_OPENING.match(source.head))


class JsonRow(dict[str, Any]):
    """An object with the text it was read from, which output repeats so that no value changes by a digit."""

    __slots__ = ("spelling",)
    spelling: str


class JsonRecords(Records):
    """Each object is a row and each key a column. `columns` grows as new keys turn up."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.format = "json" if _ARRAY_OPENING.match(source.head) else "jsonl"
        self.header = self.columns = []
        objects = self._scan()
        first = source.take(objects, SAMPLE_ROWS)
        if not self.columns:
            raise TextkinError(f'{source.name} is empty. Give objects such as {{"text": "...", "label": "..."}}.')
        self.sample = [[_scalar_text(row.get(key)) for key in self.columns] for row in first]
        self._objects = chain(first, objects)

    def rows(self, text_columns: Sequence[int], label_column: int | None) -> Iterator[Row]:
        """Read every object."""
        return self._objects

    def values(self, rows: Sequence[Row], column: int) -> list[Any]:
        """Return one key's values, with None where it is absent."""
        key = self.columns[column]
        return [row.get(key) for row in rows]

    def texts(self, rows: Sequence[Row], column: int) -> list[str]:
        """Return one key's values as texts."""
        values = self.values(rows, column)
        kinds = set(map(type, values))
        if kinds == {str}:
            return values
        key = self.columns[column]
        if kinds & {list, dict}:
            raise TextkinError(
                f'{self.source.name}: "{key}" holds a list or an object where a text belongs. '
                "Write one object for each text, or choose another key with --text."
            )
        if absent := values.count(None):
            self.source.notices.tally(f'without "{key}", read as empty there', rows=absent)
        return list(map(cell_text, values))

    def _scan(self) -> Iterator[JsonRow]:
        blocks = self.source.blocks()
        decode, find_value = json.JSONDecoder().raw_decode, _VALUE_START.search
        keys: set[str] = set()
        in_array = False
        text, position, lines_before = "", 0, 0

        def line_at(offset: int) -> str:
            return f"line {lines_before + text.count(chr(10), 0, offset) + 1}"

        while True:
            fault = None
            while found := find_value(text, position):
                position = found.start()
                if text[position] != "{":
                    if self.format != "json" or text[position] != "[]"[in_array]:
                        raise self._invalid(line_at(position), 'expected an object such as {"text": "..."}')
                    in_array, position = not in_array, position + 1
                    continue
                try:
                    value, end = decode(text, position)
                except json.JSONDecodeError as error:
                    fault = error  # or else the object goes on in the next block
                    break
                except (RecursionError, ValueError) as error:
                    raise self._invalid(line_at(position), "a value is too deeply nested or too large") from error
                row = JsonRow(value)
                row.spelling, position = text[position:end], end
                if not keys.issuperset(value):
                    self.columns += [key for key in value if key not in keys]
                    keys.update(value)
                yield row
            start = position if fault else len(text)
            unread = len(text) - start
            # Doubling keeps the repeated attempts at a long object linear in its size.
            more = _read_at_least(blocks, min(unread, TEXT_LIMIT - unread)) if unread <= TEXT_LIMIT else ""
            if not more:
                break
            lines_before += text.count("\n", 0, start)
            text, position = text[start:] + more, 0
        if fault and unread > TEXT_LIMIT and fault.msg.startswith("Unterminated"):
            raise self.source.too_long(line_at(position))
        if fault:
            raise self._invalid(line_at(fault.pos), fault.msg.lower().removesuffix(" at").removesuffix(" starting"))
        if in_array:
            raise self._invalid(line_at(len(text)), "the array is never closed")

    def _invalid(self, place: str, problem: str) -> TextkinError:
        return TextkinError(f"{self.source.name}, {place}: cannot read the JSON: {problem}. Mend or remove that line.")


def _read_at_least(blocks: Iterator[str], size: int) -> str:
    pieces = []
    for block in blocks:
        pieces.append(block)
        size -= len(block)
        if size < 0:
            break
    return "".join(pieces)


def _scalar_text(value: Any) -> str:
    """Nested values count as blank, so that they are never guessed to be the text or the label."""
    return "" if isinstance(value, list | dict) else cell_text(value)
