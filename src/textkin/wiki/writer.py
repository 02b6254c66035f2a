"""Collecting a new wiki from records that come in any order.

Titles and category names are numbered in memory. Texts go straight to disk, and redirects and language links, which
outnumber articles several times, wait in temporary tables.
"""

import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from typing import Any, Literal, NamedTuple

from textkin.errors import TextkinError
from textkin.files.atomic import PathLike, replacing
from textkin.wiki.finishing import STAGING, Draft, finish
from textkin.wiki.schema import FILE_NAME, SCHEMA

# A summary is the abstract of an article that gets no other.
TextKind = Literal["summary", "abstract", "text"]

_ROWS_PER_INSERT = 2000
# A draft needs no journal: it is thrown away on any failure.
_SETTINGS = "PRAGMA journal_mode = OFF; PRAGMA temp.journal_mode = OFF; PRAGMA synchronous = OFF;"


class Article(NamedTuple):
    """An article. Either of its texts may be empty."""

    lang: str
    title: str
    abstract: str
    text: str
    categories: list[str]


class WikiWriter:
    """Fills a new wiki. A page becomes an article once it has a text, and the first text of each kind stays."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.draft = Draft(database)
        self._passage_ids = count(1)
        self._waiting: defaultdict[str, list[tuple[Any, ...]]] = defaultdict(list)

    def add_article(self, article: Article, source_id: tuple[str, str] | None = None) -> bool:
        """Store an article. False means that its title had a text already, so that it only adds to that page.

        `source_id` is the name of the site's database and the page's id there, by which `add_page_link` finds it.
        """
        lang, title, abstract, text, categories = article
        page = self._page(lang, title)
        passages = self.draft.passages
        new = not (passages["abstract"][page] or passages["text"][page])
        self._store(passages["text"], page, text)
        self._store(passages["abstract"], page, "" if abstract == text else abstract)
        self._join(page, categories)
        if source_id:
            self.draft.sites.add(source_id[0])
            self._stage("page_ids", (*source_id, lang, title))
        return new

    def add_text(self, lang: str, title: str, kind: TextKind, text: str) -> None:
        """Store one of a page's texts."""
        self._store(self.draft.passages[kind], self._page(lang, title), text)

    def add_categories(self, lang: str, title: str, categories: Iterable[str]) -> None:
        """Put a page in categories. Those of a redirect go to its target."""
        self._join(self._page(lang, title), categories)

    def add_redirect(self, lang: str, title: str, target: str) -> None:
        """Store another title for an article."""
        self._stage("redirects", (lang, title, target))

    def add_parent(self, child: str, parent: str) -> None:
        """Store that one category lies within another."""
        self.draft.parents.extend((self.draft.categories[child], self.draft.categories[parent]))

    def add_category_redirect(self, name: str, target: str) -> None:
        """Merge a category into another."""
        self.draft.category_redirects[self.draft.categories[name]] = self.draft.categories[target]

    def hide_category(self, name: str) -> None:
        """Leave a category out of the wiki."""
        self.draft.hidden.add(self.draft.categories[name])

    def add_language_link(self, english_title: str, lang: str, title: str) -> None:
        """Store an English article's title in another language."""
        self._stage("links", (english_title, lang, title))

    def add_page_link(self, source_id: tuple[str, str], lang: str, title: str) -> None:
        """Store the title in `lang` of a page that is known by its `source_id`."""
        self._stage("page_links", (*source_id, lang, title))

    def _page(self, lang: str, title: str) -> int:
        passages = self.draft.passages
        unused = len(passages["text"])
        page = self.draft.pages[lang].setdefault(title, unused)
        if page == unused:
            for column in passages.values():
                column.append(0)
        return page

    def _store(self, column: "array[int]", page: int, text: str) -> None:
        if text and not column[page]:
            column[page] = passage = next(self._passage_ids)
            self._stage("passages", (passage, text))

    def _join(self, page: int, categories: Iterable[str]) -> None:
        draft = self.draft
        draft.member_categories.extend(map(draft.categories.__getitem__, categories))
        draft.member_pages.extend([page] * (len(draft.member_categories) - len(draft.member_pages)))

    def _stage(self, table: str, row: tuple[Any, ...]) -> None:
        rows = self._waiting[table]
        rows.append(row)
        if len(rows) >= _ROWS_PER_INSERT:
            self._flush(table)

    def _flush(self, table: str) -> None:
        rows = self._waiting.pop(table)
        self.draft.database.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)

    def _finish(self) -> None:
        for table in list(self._waiting):
            self._flush(table)
        finish(self.draft)


@contextmanager
def writing(path: PathLike) -> Iterator[WikiWriter]:
    """Yield a writer whose wiki replaces the one in the folder `path`, if the block succeeds."""
    folder = Path(path)
    if folder.exists() and not folder.is_dir():
        raise TextkinError(f"{path} is a file, and a wiki is a folder. Choose another name with -o.")
    existed = folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with replacing(folder / FILE_NAME) as draft, closing(sqlite3.connect(draft)) as database:
            database.executescript(SCHEMA + _SETTINGS + STAGING)
            writer = WikiWriter(database)
            yield writer
            writer._finish()
            database.commit()
    except sqlite3.OperationalError as error:
        raise TextkinError(
            f"cannot write the wiki in {path}: {error}. Make room there and in TMPDIR, or choose another with -o."
        ) from error
    finally:
        if not existed and not any(folder.iterdir()):
            folder.rmdir()
