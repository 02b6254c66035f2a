"""A wiki as atlas building sees it: articles in a main language, their graph, and their versions in other languages."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from textkin import parallel
from textkin.atlas.graph import subject_graph
from textkin.files.atomic import PathLike
from textkin.kernels import Ints
from textkin.text.tokens import Tokens, join, tokenise
from textkin.wiki.store import Wiki

MIN_LINKED_ARTICLES = 20
OPENING_CHARACTERS = 3000
_BATCH_CHARACTERS = 1 << 20


@dataclass(frozen=True)
class Source:
    """The graph's nodes are the wiki's articles and then its `categories`.

    A language with enough links is read through them: `pairs` holds its (article, main article) rows. The articles of
    all other languages are the main ones, `articles`.
    """

    wiki: Wiki
    graph: sparse.csr_array
    categories: list[str]
    articles: Ints
    language: str
    pairs: dict[str, Ints]
    n_jobs: int | None

    @classmethod
    def open(cls, wiki: Wiki | PathLike, n_jobs: int | None) -> Self:
        """Read a wiki's graph and links."""
        wiki = wiki if isinstance(wiki, Wiki) else Wiki(wiki)
        with parallel.progress("Reading the category graph"):
            (codes, languages), links, edges = wiki.languages(), wiki.translations(), wiki.graph()
            linked = np.bincount(languages[links[:, 0]], minlength=len(codes)) >= MIN_LINKED_ARTICLES
            pairs = {codes[code]: links[languages[links[:, 0]] == code] for code in np.flatnonzero(linked)}
            is_main = ~linked[languages]
            language = codes[np.bincount(languages[is_main]).argmax()]
            return cls(
                wiki, subject_graph(edges, is_main), edges.categories, np.flatnonzero(is_main), language, pairs, n_jobs
            )

    def memberships(self, articles: Ints) -> sparse.csr_array:
        """A row for each of these articles, and a column for each category."""
        return self.graph[articles][:, self.graph.shape[0] - len(self.categories) :]

    def batches(self, articles: Ints, abstracts: bool) -> Iterator[list[str]]:
        """Yield the articles' texts, a batch at a time."""
        return _batches(self.wiki.texts(articles.tolist(), abstracts))

    def openings(self, articles: Ints, abstracts: bool) -> Tokens:
        """The tokens of the first few thousand characters of each article."""
        texts = (text[:OPENING_CHARACTERS] for text in self.wiki.texts(articles.tolist(), abstracts))
        return join(parallel.stream(tokenise, _batches(texts), self.n_jobs))


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch, characters = list[str](), 0
    for text in texts:
        if characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
        batch.append(text)
        characters += len(text)
    yield batch
