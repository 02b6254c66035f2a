"""The SQL dump of MediaWiki's `langlinks` table, with a whole INSERT on a line or one row a line."""

import re

from textkin.errors import TextkinError
from textkin.wiki.readers.dump import Dump
from textkin.wiki.titles import ENGLISH, site_in_name, site_language
from textkin.wiki.writer import WikiWriter

_DATABASE = re.compile(rb"^--.*\bDatabase: (\w+)", re.MULTILINE)
# A row, or else as much as there is of a broken one.
_ROW = re.compile(r"\((?:(\d+), ?'([^']*+)', ?'((?:[^'\\]++|\\.|'')*+)'\)|[^(]*+)")
_ESCAPE = re.compile(r"(?:\\|'(?='))(.)")


def read_langlinks(dump: Dump, writer: WikiWriter) -> None:
    """Store the links between English and the other languages read so far. They name pages by id."""
    header = _DATABASE.search(dump.head)
    site = header[1].decode() if header else site_in_name(dump.path.name)
    if not site:
        raise TextkinError(f"{dump.path} does not say which wiki it is from. Name it like dewiki-langlinks.sql.gz.")
    if site not in writer.draft.sites:
        dump.remarks.append(f"It links pages by id, so it added nothing without {site}'s XML or CirrusSearch dump.")
        return
    wanted = set(writer.draft.pages) - {ENGLISH} if site_language(site) == ENGLISH else {ENGLISH}
    inserting = False
    for number, raw in enumerate(dump.pieces(), 1):
        line = raw.decode(errors="replace").strip()
        if line.startswith("INSERT INTO"):
            inserting, line = True, line.partition("VALUES")[2]
        if not inserting:
            continue
        for page_id, lang, title in _ROW.findall(line):
            if not page_id:
                dump.skip(f"line {number}")
            elif lang in wanted:
                writer.add_page_link((site, page_id), lang, _ESCAPE.sub(r"\1", title).replace("_", " "))
        inserting = not line.endswith(";")
    if inserting:
        raise dump.cut_off()
