"""Any categorised source, as JSON Lines, TSV or CSV. What a file holds is told by its columns."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from textkin.errors import TextkinError
from textkin.files.cells import name_key
from textkin.files.formats import open_records
from textkin.files.source import Source
from textkin.wiki.readers.dump import Dump
from textkin.wiki.readers.json_values import as_names, as_text, json_objects
from textkin.wiki.titles import ENGLISH
from textkin.wiki.writer import Article, WikiWriter

_EDGES: dict[tuple[str, ...], Callable[..., None]] = {
    ("child", "parent"): WikiWriter.add_parent,
    ("english_title", "lang", "title"): lambda writer, english_title, lang, title: writer.add_language_link(
        english_title, lang.lower(), title
    ),
}
_COLUMNS = {"abstract", "text", "categories", "redirects", *chain(*_EDGES)}
_SAMPLE_RECORDS = 1000
_OBJECT_LINE = re.compile(r"^\{.*\}\s*$", re.MULTILINE)

Record = tuple[int, dict[str, Any]]  # its number in the file, and its cells by column


def read_table(dump: Dump, writer: WikiWriter) -> None:
    """Store articles, parent categories or language links."""
    with dump.stream() as stream:
        source = Source(stream, dump.path, dump.encoding)
        records = _records(source, dump)
        sample = list(islice(records, _SAMPLE_RECORDS))
        columns = {column: None for _, cells in sample for column in cells}.keys()
        edge = next((names for names in _EDGES if columns >= set(names)), None)
        if "title" in columns and columns & {"text", "abstract"}:
            _store_articles(chain(sample, records), dump, writer)
        elif edge:
            _store_edges(chain(sample, records), edge, dump, writer)
        elif sample:
            raise TextkinError(
                f"{dump.path} is no dump that textkin knows, and its columns are {', '.join(columns)[:100]!r}. "
                f"Give it title, text and categories; or {'; or '.join(map(', '.join, _EDGES))}."
            )
        dump.remarks += source.notices.lines()


def _records(source: Source, dump: Dump) -> Iterator[Record]:
    # The general JSON reader stops at a bad record; by lines, one can be skipped.
    if not source.head.lstrip().startswith("[") and _OBJECT_LINE.search(source.head):
        for number, cells in json_objects(source.lines("\n"), dump):
            yield number, _by_column(cells)
        return
    table = open_records(source, set(map(name_key, _COLUMNS)), header=True, must_split=False)
    columns = list(map(_column, table.columns))
    for number, row in enumerate(table.rows([len(columns) - 1], None), 1):
        if isinstance(row, dict):
            yield number, _by_column(row)
        else:
            yield number, dict(zip(columns, row, strict=False))


def _by_column(cells: dict[str, Any]) -> dict[str, Any]:
    return cells if cells.keys() <= _COLUMNS else {_column(key): cell for key, cell in cells.items()}


@lru_cache(maxsize=256)
def _column(name: str) -> str:
    return name_key(name).replace(" ", "_")


def _store_articles(records: Iterator[Record], dump: Dump, writer: WikiWriter) -> None:
    for number, cells in records:
        cell = cells.get
        title, abstract, text = as_text(cell("title")), as_text(cell("abstract")), as_text(cell("text"))
        if not title or not (abstract or text):
            dump.tally("Records without a title or a text, skipped", f"record {number}")
            continue
        lang = as_text(cell("lang")).lower() or ENGLISH
        if not writer.add_article(Article(lang, title, abstract, text, as_names(cell("categories")))):
            dump.repeated(title)
        if "redirects" in cells:
            for other_title in as_names(cells["redirects"]):
                writer.add_redirect(lang, other_title, title)


def _store_edges(records: Iterator[Record], columns: tuple[str, ...], dump: Dump, writer: WikiWriter) -> None:
    store = _EDGES[columns]
    for number, cells in records:
        ends = list(map(as_text, map(cells.get, columns)))
        if all(ends):
            store(writer, *ends)
        else:
            dump.tally("Records with an empty cell, skipped", f"record {number}")
