"""A wiki on disk: one SQLite file in a folder."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from textkin.errors import TextkinError
from textkin.files.atomic import PathLike, replacing
from textkin.kernels import Ints

FORMAT_VERSION = 1
FILE_NAME = "wiki.sqlite"

# Articles and categories are numbered from 0 without gaps, so that their ids index arrays.
_SCHEMA = """
CREATE TABLE articles (id INTEGER PRIMARY KEY, lang TEXT, title TEXT, abstract TEXT, text TEXT, UNIQUE (lang, title));
CREATE TABLE categories (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE memberships (article INTEGER, category INTEGER, PRIMARY KEY (article, category)) WITHOUT ROWID;
CREATE TABLE parents (child INTEGER, parent INTEGER, PRIMARY KEY (child, parent)) WITHOUT ROWID;
CREATE TABLE language_links (english_title TEXT, lang TEXT, title TEXT, PRIMARY KEY (lang, title)) WITHOUT ROWID;
"""
_TABLES = ("articles", "categories", "memberships", "parents", "language_links")


class Article(NamedTuple):
    """An article. Either of its texts may be empty."""

    lang: str
    title: str
    abstract: str
    text: str
    categories: list[str]


@dataclass(frozen=True)
class CategoryGraph:
    """Category names by id, with (article, category) and (child, parent) pairs of ids."""

    articles: int
    categories: list[str]
    memberships: Ints
    parents: Ints


class Wiki:
    """An imported knowledge source: articles, their categories, parent categories and language links.

    `textkin wiki import` makes one.
    """

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        if not (self.path / FILE_NAME).is_file():
            raise TextkinError(f"there is no wiki in {path}. Make one with `textkin wiki import FILE... -o {path}`.")
        with self._reading() as database:
            version = database.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise TextkinError(f"{path} was imported by a newer textkin (format {version}). Upgrade textkin.")

    def __repr__(self) -> str:
        return f"Wiki({str(self.path)!r})"

    def sizes(self) -> dict[str, int]:
        """The numbers of articles, categories, memberships, parents and language_links."""
        with self._reading() as database:
            return {table: database.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in _TABLES}

    def graph(self) -> CategoryGraph:
        """All articles and categories, and the edges between them."""
        with self._reading() as database:
            articles = database.execute("SELECT count(*) FROM articles").fetchone()[0]
            names = [name for (name,) in database.execute("SELECT name FROM categories ORDER BY id")]
            memberships, parents = (
                np.fromiter(database.execute(f"SELECT * FROM {table}"), np.dtype((np.int32, 2)))
                for table in ("memberships", "parents")
            )
        return CategoryGraph(articles, names, memberships, parents)

    def texts(self, articles: Iterable[int], abstracts: bool = False) -> Iterator[str]:
        """Yield each article's title and text, or its title and abstract. Either stands in where the other is empty."""
        wanted, other = ("abstract", "text") if abstracts else ("text", "abstract")
        query = f"SELECT title || char(10) || coalesce(nullif({wanted}, ''), {other}) FROM articles WHERE id = ?"
        with self._reading() as database:
            for article in articles:
                yield database.execute(query, (int(article),)).fetchone()[0]

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        address = f"{(self.path / FILE_NAME).resolve().as_uri()}?mode=ro"
        try:
            with closing(sqlite3.connect(address, uri=True)) as database:
                yield database
        except sqlite3.Error as error:
            raise TextkinError(f"the wiki in {self.path} is damaged ({error}). Import it again.") from error


class WikiWriter:
    """Fills a new wiki."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._categories: dict[str, int] = {}
        self.articles = 0

    def add_article(self, article: Article) -> bool:
        """Store an article. If its language already has that title, only its categories are added, and this is False."""
        row = (self.articles, article.lang, article.title, article.abstract, article.text)
        number = self.articles
        new = self._database.execute("INSERT OR IGNORE INTO articles VALUES (?, ?, ?, ?, ?)", row).rowcount == 1
        if not new:
            (number,) = self._database.execute(
                "SELECT id FROM articles WHERE lang = ? AND title = ?", row[1:3]
            ).fetchone()
        self.articles += new
        self._insert("memberships", [(number, self._category(name)) for name in article.categories])
        return new

    def add_parent(self, child: str, parent: str) -> None:
        """Store that one category lies within another."""
        self._insert("parents", [(self._category(child), self._category(parent))])

    def add_language_link(self, english_title: str, lang: str, title: str) -> None:
        """Store an English article's title in another language."""
        self._insert("language_links", [(english_title, lang, title)])

    def _category(self, name: str) -> int:
        if name not in self._categories:
            self._insert("categories", [(len(self._categories), name)])
            self._categories[name] = len(self._categories)
        return self._categories[name]

    def _insert(self, table: str, rows: list[tuple[Any, ...]]) -> None:
        if rows:
            self._database.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)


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
            # A draft needs no journal: it is thrown away on any failure.
            database.executescript(
                f"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA user_version = {FORMAT_VERSION};{_SCHEMA}"
            )
            yield WikiWriter(database)
            database.commit()
    except sqlite3.OperationalError as error:
        raise TextkinError(
            f"cannot write the wiki in {path}: {error}. Make room, or choose another with -o."
        ) from error
    finally:
        if not existed and not any(folder.iterdir()):
            folder.rmdir()
