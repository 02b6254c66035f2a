"""From collected records to a wiki: numbering the articles, following redirects and dropping what leads nowhere."""

import json
import sqlite3
from array import array
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import chain, compress, count, repeat

import numpy as np

from textkin import parallel
from textkin.errors import TextkinError
from textkin.kernels import Ints
from textkin.wiki.schema import FIND_ARTICLE, write_edges
from textkin.wiki.titles import ENGLISH, HIDDEN_PARENTS, is_maintenance

STAGING = """
PRAGMA cache_size = -500000;
CREATE TEMP TABLE redirects (lang, title, target);
CREATE TEMP TABLE links (english_title, lang, title);
CREATE TEMP TABLE page_ids (site, page, lang, title);
CREATE TEMP TABLE page_links (site, page, lang, title);
"""
_MAX_REDIRECT_HOPS = 8
_DROPPED = -1


def _ids() -> "array[int]":
    return array("i")


@dataclass
class Draft:
    """What has been collected. Pages and categories are numbered in the order in which they were first named."""

    database: sqlite3.Connection
    pages: defaultdict[str, dict[str, int]] = field(default_factory=lambda: defaultdict(dict))  # by language and title
    # For each kind of text, each page's passage, or 0.
    passages: dict[str, "array[int]"] = field(
        default_factory=lambda: {kind: _ids() for kind in ("summary", "abstract", "text")}
    )
    categories: defaultdict[str, int] = field(default_factory=lambda: defaultdict(count().__next__))
    member_pages: "array[int]" = field(default_factory=_ids)
    member_categories: "array[int]" = field(default_factory=_ids)
    parents: "array[int]" = field(default_factory=_ids)  # child, parent, child, parent...
    category_redirects: dict[int, int] = field(default_factory=dict)
    hidden: set[int] = field(default_factory=set)
    sites: set[str] = field(default_factory=set)  # whose page ids are known
    sources: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def tally(self, what: str, amount: int, first: str = "") -> None:
        """Add a notice, unless there is nothing to report."""
        if amount:
            self.notices.append(f"{what}: {amount:,} (first: {first[:100]})." if first else f"{what}: {amount:,}.")


def finish(draft: Draft) -> None:
    """Fill every table but the passages, which are there already."""
    database = draft.database
    with parallel.progress("Linking articles and categories", 4) as advance:
        article_of, languages = _write_articles(draft)
        advance(1)
        _follow_redirects(draft, article_of)
        draft.pages.clear()  # the largest thing in memory makes room for sorting the edges
        advance(1)
        sizes = {"articles": sum(languages.values()), **_write_graph(draft, article_of)}
        advance(1)
        sizes["language_links"] = _write_translations(database)
        sizes["redirects"] = database.execute("SELECT count(*) FROM article_titles").fetchone()[0] - sizes["articles"]
        advance(1)
    about = {"sizes": sizes, "languages": languages, "sources": draft.sources, "notices": draft.notices}
    database.executemany("INSERT INTO about VALUES (?, ?)", [(key, json.dumps(value)) for key, value in about.items()])


def _write_articles(draft: Draft) -> tuple[Ints, dict[str, int]]:
    """Return each page's article, and the number of articles in each language."""
    summary, abstract, text = (np.asarray(draft.passages[kind]) for kind in ("summary", "abstract", "text"))
    superseded = summary[(summary > 0) & (abstract > 0)]
    draft.database.executemany("DELETE FROM passages WHERE id = ?", zip(superseded.data))
    abstract = np.where(abstract, abstract, summary)
    abstract, text = np.where(abstract, abstract, text), np.where(text, text, abstract)
    if not text.any():
        problems = "".join(f" {notice}" for notice in draft.notices[:3])
        raise TextkinError(
            f"no article was found.{problems} Give a file with texts too: abstracts, an XML or CirrusSearch dump, "
            'or JSON Lines with "title", "text" and "categories".'
        )
    article_of = np.where(text, np.cumsum(text > 0, dtype=np.int32) - 1, _DROPPED)
    languages = {}
    for lang, titles in sorted(draft.pages.items()):
        pages = np.fromiter(titles.values(), np.int32, len(titles))
        has_text = text[pages] > 0
        pages = pages[has_text]
        ids, abstracts, texts = (column[pages].data for column in (article_of, abstract, text))
        rows = zip(ids, repeat(lang), compress(titles, has_text.data), abstracts, texts)
        draft.database.executemany("INSERT INTO articles VALUES (?, ?, ?, ?, ?)", rows)
        if len(pages):
            languages[lang] = len(pages)
    draft.database.execute("INSERT INTO article_titles SELECT lang, title, id FROM articles ORDER BY lang, title")
    return article_of, languages


def _follow_redirects(draft: Draft, article_of: Ints) -> None:
    """Give redirects their articles, one hop a round, in the table of titles and in `article_of`."""
    database = draft.database
    for _ in range(_MAX_REDIRECT_HOPS):
        resolved = database.execute(
            """INSERT OR IGNORE INTO article_titles SELECT r.lang, r.title, article
            FROM redirects r CROSS JOIN article_titles t ON t.lang = r.lang AND t.title = r.target ORDER BY 1, 2, 3"""
        ).rowcount
        database.execute(
            """DELETE FROM redirects
            WHERE EXISTS (SELECT 1 FROM article_titles t WHERE t.lang = redirects.lang AND t.title = redirects.title)"""
        )
        if not resolved:
            break
    draft.tally("Redirects to no article, dropped", database.execute("SELECT count(*) FROM redirects").fetchone()[0])
    for lang, titles in draft.pages.items():
        textless = article_of[np.fromiter(titles.values(), np.int32, len(titles))] == _DROPPED
        for title, page in compress(titles.items(), textless.data):
            if found := database.execute(FIND_ARTICLE, (lang, title)).fetchone():
                article_of[page] = found[0]
    draft.tally("Pages without a text, dropped", int((article_of == _DROPPED).sum()))


def _write_graph(draft: Draft, article_of: Ints) -> dict[str, int]:
    names = list(draft.categories)
    children, parents = np.asarray(draft.parents).reshape(-1, 2).T
    maintenance = np.fromiter(map(is_maintenance, names), bool, len(names))
    maintenance[list(draft.hidden)] = True
    markers = [draft.categories[name] for name in HIDDEN_PARENTS if name in draft.categories]
    maintenance[children[np.isin(parents, markers)]] = maintenance[markers] = True
    draft.tally("Maintenance categories, dropped", int(maintenance.sum()), next(compress(names, maintenance.data), ""))

    target = np.arange(len(names), dtype=np.int32)
    target[list(draft.category_redirects)] = list(draft.category_redirects.values())
    for _ in range(_MAX_REDIRECT_HOPS.bit_length()):
        target = target[target]
    target[maintenance[target]] = _DROPPED
    # A redirect's own parents are about its being one.
    proper = (target[children] == children) & (children != target[parents])
    hierarchy = _distinct_pairs(children[proper], target[parents[proper]])
    memberships = _distinct_pairs(article_of[draft.member_pages], target[draft.member_categories])

    if not len(memberships):
        draft.notices.append(
            'No article has a category, and an atlas needs them. Add their file, or a "categories" column.'
        )

    used = np.zeros(len(names), bool)
    used[memberships[:, 1]] = used[hierarchy] = True
    number = np.cumsum(used, dtype=np.int32) - 1
    memberships[:, 1] = number[memberships[:, 1]]
    write_edges(draft.database, "memberships", memberships)
    write_edges(draft.database, "parents", number[hierarchy])
    draft.database.executemany("INSERT INTO categories VALUES (?, ?)", enumerate(compress(names, used.data)))
    draft.database.execute("INSERT INTO category_names SELECT name, id FROM categories ORDER BY name")
    merged = [old for old in draft.category_redirects if not used[old] and target[old] >= 0 and used[target[old]]]
    aliases = [(names[old], int(number[target[old]])) for old in merged]
    draft.database.executemany("INSERT INTO category_names VALUES (?, ?)", aliases)
    return {"categories": int(used.sum()), "memberships": len(memberships), "parents": len(hierarchy)}


def _distinct_pairs(left: Ints, right: Ints) -> Ints:
    """Return the pairs in order, without repeats or those with a dropped end."""
    keys = (left.astype(np.int64) << 32 | right)[(left != _DROPPED) & (right != _DROPPED)]
    keys.sort()
    keys = keys[np.diff(keys, prepend=-1) > 0]
    return np.stack([(keys >> 32).astype(np.int32), keys.astype(np.int32)], axis=1)


def _write_translations(database: sqlite3.Connection) -> int:
    """Link each article to one in English. A link to its own title counts for more than one to a redirect."""
    if database.execute("SELECT 1 FROM page_links").fetchone():
        database.execute("CREATE INDEX pages_by_id ON page_ids (site, page)")
        for columns, english in (("p.title, l.lang, l.title", "p"), ("l.title, p.lang, p.title", "l")):
            database.execute(
                f"""INSERT INTO links SELECT {columns}
                FROM page_links l CROSS JOIN page_ids p USING (site, page) WHERE {english}.lang = ?""",
                (ENGLISH,),
            )
    rows = database.execute(
        """SELECT own.article, english.article FROM links l
        CROSS JOIN article_titles own ON own.lang = l.lang AND own.title = l.title
        CROSS JOIN article_titles english ON english.lang = :english AND english.title = l.english_title
        CROSS JOIN articles a ON a.id = own.article
        WHERE l.lang != :english ORDER BY own.article, a.title != l.title, english.article""",
        {"english": ENGLISH},
    )
    pairs = np.fromiter(chain.from_iterable(rows), np.int32).reshape(-1, 2)
    pairs = pairs[np.diff(pairs[:, 0], prepend=-1) > 0]
    write_edges(database, "translations", pairs)
    return len(pairs)
