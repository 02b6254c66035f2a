"""The layout of a wiki on disk: one SQLite file in a folder. docs/dumps.md describes it for other programs."""

import sqlite3

import numpy as np

from textkin.kernels import Ints

FILE_NAME = "wiki.sqlite"
APPLICATION_ID = int.from_bytes(b"tkWk")
FORMAT_VERSION = 1

# Articles and categories are numbered from 0 without gaps, so that their ids index arrays. Texts have a table of their
# own, so that they are written once, as they arrive, before it is known which pages are articles.
SCHEMA = f"""
PRAGMA page_size = 16384;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE passages (id INTEGER PRIMARY KEY, body TEXT);
CREATE TABLE articles (id INTEGER PRIMARY KEY, lang TEXT, title TEXT, abstract INTEGER, text INTEGER);
CREATE TABLE article_titles (lang TEXT, title TEXT, article INTEGER, PRIMARY KEY (lang, title)) WITHOUT ROWID;
CREATE TABLE categories (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE category_names (name TEXT PRIMARY KEY, category INTEGER) WITHOUT ROWID;
CREATE TABLE edges (kind TEXT, part INTEGER, pairs BLOB, PRIMARY KEY (kind, part));
CREATE TABLE about (key TEXT PRIMARY KEY, json TEXT);
"""
FIND_ARTICLE = "SELECT article FROM article_titles WHERE lang = ? AND title = ?"

# Edges are always read whole, and packed they load a hundred times faster than as rows.
_ID = np.dtype("<i4")
_PAIRS_PER_PART = 1 << 20


def write_edges(database: sqlite3.Connection, kind: str, pairs: Ints) -> None:
    """Store an (n, 2) array of ids."""
    for part, start in enumerate(range(0, len(pairs), _PAIRS_PER_PART)):
        packed = pairs[start : start + _PAIRS_PER_PART].astype(_ID).tobytes()
        database.execute("INSERT INTO edges VALUES (?, ?, ?)", (kind, part, packed))


def read_edges(database: sqlite3.Connection, kind: str, limits: tuple[int, int]) -> Ints:
    """Load an (n, 2) array of ids, each below its column's limit."""
    packed = bytearray()
    for (part,) in database.execute("SELECT CAST(pairs AS BLOB) FROM edges WHERE kind = ? ORDER BY part", (kind,)):
        packed += part
    if len(packed) % (2 * _ID.itemsize):
        raise sqlite3.DataError(f"its {kind} are cut short")
    pairs = np.frombuffer(packed, _ID).reshape(-1, 2).astype(np.int32, copy=False)
    if len(pairs) and (pairs.min() < 0 or pairs[:, 0].max() >= limits[0] or pairs[:, 1].max() >= limits[1]):
        raise sqlite3.DataError(f"its {kind} name pages that it lacks")
    return pairs
