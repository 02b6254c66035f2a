"""Reading a wiki on disk."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from textkin.errors import TextkinError
from textkin.files.atomic import PathLike
from textkin.kernels import Ints
from textkin.wiki.schema import APPLICATION_ID, FILE_NAME, FIND_ARTICLE, FORMAT_VERSION, read_edges
from textkin.wiki.titles import ENGLISH, page_title
from textkin.wiki.writer import Article, WikiWriter, writing

__all__ = ["FILE_NAME", "Article", "CategoryGraph", "Wiki", "WikiWriter", "writing"]


@dataclass(frozen=True)
class CategoryGraph:
    """Category names by id, with sorted (article, category) and (child, parent) pairs of ids."""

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
            if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise sqlite3.DataError("it is another kind of database")
            version = database.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise TextkinError(f"{path} was imported by a newer textkin (format {version}). Upgrade textkin.")

    def __repr__(self) -> str:
        return f"Wiki({str(self.path)!r})"

    def about(self) -> dict[str, Any]:
        """Its `sizes`, the number of articles in each of its `languages`, and the import's `sources` and `notices`."""
        with self._reading() as database:
            return {key: json.loads(value) for key, value in database.execute("SELECT key, json FROM about")}

    def sizes(self) -> dict[str, int]:
        """The numbers of articles, categories, memberships, parents, language_links and redirects."""
        return dict(self.about()["sizes"])

    def graph(self) -> CategoryGraph:
        """All articles and categories, and the edges between them."""
        articles = self.sizes()["articles"]
        with self._reading() as database:
            names = [name for (name,) in database.execute("SELECT name FROM categories ORDER BY id")]
            memberships = read_edges(database, "memberships", (articles, len(names)))
            parents = read_edges(database, "parents", (len(names), len(names)))
        return CategoryGraph(articles, names, memberships, parents)

    def translations(self) -> Ints:
        """Sorted pairs of (article, its English article), at most one for each article in another language."""
        articles = self.sizes()["articles"]
        with self._reading() as database:
            return read_edges(database, "translations", (articles, articles))

    def languages(self) -> tuple[list[str], Ints]:
        """The language codes in alphabetical order, and each article's position among them."""
        about = self.about()
        position = {code: index for index, code in enumerate(about["languages"])}
        if len(position) == 1:
            return list(position), np.zeros(about["sizes"]["articles"], np.int32)
        with self._reading() as database:
            rows = database.execute("SELECT lang FROM articles ORDER BY id")
            return list(position), np.fromiter((position[lang] for (lang,) in rows), np.int32)

    def titles(self, articles: Iterable[int]) -> list[str]:
        """Each article's title."""
        return list(self._each("SELECT title FROM articles WHERE id = ?", articles))

    def texts(self, articles: Iterable[int], abstracts: bool = False) -> Iterator[str]:
        """Yield each article's title and text, or its title and abstract. Either stands in where the other is empty."""
        passage = "a.abstract" if abstracts else "a.text"
        query = f"SELECT title || char(10) || body FROM articles a JOIN passages p ON p.id = {passage} WHERE a.id = ?"
        return self._each(query, articles)

    def find_article(self, title: str, lang: str = ENGLISH) -> int | None:
        """The article that has this title or that it redirects to. It may be spelt as in a wiki link."""
        return self._find(FIND_ARTICLE, title, lang)

    def find_category(self, name: str) -> int | None:
        """The category that has this name or that it redirects to. It may be spelt as in a wiki link."""
        return self._find("SELECT category FROM category_names WHERE name = ?", name)

    def _find(self, query: str, title: str, *scope: str) -> int | None:
        with self._reading() as database:
            for spelling in (title, page_title(title)):
                if found := database.execute(query, (*scope, spelling)).fetchone():
                    return int(found[0])
        return None

    def _each(self, query: str, articles: Iterable[int]) -> Iterator[str]:
        with self._reading() as database:
            for article in articles:
                if not (found := database.execute(query, (int(article),)).fetchone()):
                    raise TextkinError(f"{self.path} has no article {article}. Use the wiki that the id came from.")
                yield found[0]

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        # A wiki is replaced, never changed, so reading needs no locks.
        address = f"{(self.path / FILE_NAME).resolve().as_uri()}?mode=ro&immutable=1"
        try:
            with closing(sqlite3.connect(address, uri=True, check_same_thread=False)) as database:
                yield database
        except (sqlite3.Error, json.JSONDecodeError) as error:
            raise TextkinError(f"the wiki in {self.path} is damaged ({error}). Import it again.") from error
