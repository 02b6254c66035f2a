"""Importing a wiki from JSON Lines and TSV. Each file is recognised by its columns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textkin import parallel
from textkin.errors import TextkinError
from textkin.files.atomic import PathLike
from textkin.files.cells import name_key
from textkin.files.table import ReadOptions, Table, open_table
from textkin.wiki.store import Article, Wiki, WikiWriter, writing

_PARENT_COLUMNS = ("child", "parent")
_LINK_COLUMNS = ("english_title", "lang", "title")


@dataclass(frozen=True)
class Imported:
    """A new wiki, and a line for each kind of record that was not taken as it stood."""

    wiki: Wiki
    notices: list[str]


def import_wiki(files: Sequence[PathLike], destination: PathLike, encoding: str | None = None) -> Imported:
    """Read articles, parent categories and language links into the folder `destination`, replacing its wiki."""
    notices = []
    with writing(destination) as writer:
        for file in files:
            # Rows are taken whole, so which column the reader holds for the text does not matter.
            with open_table(file, ReadOptions(["1"], encoding=encoding, header=True), labels="optional") as table:
                problems = Counter(filter(None, _import_table(table, writer)))
                notices += [f"{table.name}: {count:,} of its records {problem}" for problem, count in problems.items()]
    return Imported(Wiki(destination), notices)


def _import_table(table: Table, writer: WikiWriter) -> Iterator[str | None]:
    """Store each record, and yield what was wrong with it."""
    columns = set(map(name_key, table.columns))
    edge_kinds = ((_PARENT_COLUMNS, writer.add_parent), (_LINK_COLUMNS, writer.add_language_link))
    for names, add in edge_kinds:
        if columns >= set(map(name_key, names)):
            for record in _records(table):
                cells = [_text(record, name) for name in names]
                if all(cells):
                    add(*cells)
                yield None if all(cells) else "had an empty cell, and were skipped"
            return
    if "title" not in columns or not columns & {"text", "abstract"}:
        raise TextkinError(
            f"{table.name} has the columns {', '.join(table.columns)}. A wiki's files have title, text and categories; "
            f"or {' and '.join(_PARENT_COLUMNS)}; or {', '.join(_LINK_COLUMNS)}."
        )
    for record in _records(table):
        yield _import_article(record, writer)


def _import_article(record: dict[str, Any], writer: WikiWriter) -> str | None:
    title, abstract, text = (_text(record, name) for name in ("title", "abstract", "text"))
    categories = record.get("categories") or []
    if not isinstance(categories, list):
        categories = [categories]
    if not title or not (abstract or text):
        return "had no title or no text, and were skipped"
    names = [name for name in map(_clean, categories) if name]
    new = writer.add_article(Article(_text(record, "lang") or "en", title, abstract, text, names))
    return None if new else "repeated a title, and added only their categories"


def _records(table: Table) -> Iterator[dict[str, Any]]:
    with parallel.progress(f"Importing {Path(table.name).name}") as advance:
        for batch in table.batches():
            for row in batch.rows:
                cells = row.items() if isinstance(row, dict) else zip(table.columns, row, strict=False)
                yield {name_key(name): value for name, value in cells}
            advance(len(batch.rows))


def _text(record: dict[str, Any], name: str) -> str:
    return _clean(record.get(name_key(name)))


def _clean(value: Any) -> str:
    """JSON can hold half of a surrogate pair, which SQLite refuses."""
    return str(value).strip().encode(errors="replace").decode() if isinstance(value, str | int | float) else ""
