"""Choosing the reader for an input, by its content first and its name second."""

import re
from collections.abc import Set

from textkin.files.delimited import DelimitedRecords
from textkin.files.dialect import NO_SEPARATOR, Dialect, find_dialect
from textkin.files.json_records import JsonRecords, looks_like_json
from textkin.files.plain import PlainRecords
from textkin.files.records import Records
from textkin.files.source import Source, unsupported

_FASTTEXT_LINE = re.compile(r"^__label__[^\s,;]+ | __label__\S+\s*$")


def open_records(source: Source, expected: Set[str], header: bool | None, must_split: bool) -> Records:
    """Start reading. `expected` holds the keys of column names that would mark a header."""
    if looks_like_json(source):
        return JsonRecords(source)
    lines = [line for line in source.head_lines[:20] if line.strip()]
    if 2 * sum(1 for line in lines if _FASTTEXT_LINE.search(line)) > len(lines):
        raise unsupported(source.name, "in fastText's __label__ format")
    dialect = find_dialect(source, set() if header is False else expected, must_split)
    if dialect is None and not header:
        return PlainRecords(source)
    return DelimitedRecords(source, dialect or Dialect(NO_SEPARATOR), expected, header)
