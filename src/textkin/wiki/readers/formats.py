"""Choosing a dump's reader by how its content begins."""

import re
from collections.abc import Callable

from textkin.errors import TextkinError
from textkin.wiki.readers.cirrus import read_cirrus
from textkin.wiki.readers.dump import Dump
from textkin.wiki.readers.langlinks import read_langlinks
from textkin.wiki.readers.mediawiki import read_xml
from textkin.wiki.readers.rdf import TURTLE, read_rdf
from textkin.wiki.readers.tables import read_table
from textkin.wiki.writer import WikiWriter

Reader = Callable[[Dump, WikiWriter], None]

_NOTHING = re.compile(rb"(\s*+#[^\n]*+)*+\s*+\Z")
_XML = re.compile(rb"\s*(<[?!][^>]*>\s*)*<mediawiki[\s>]")
_CIRRUS = re.compile(rb'\s*\{\s*"index"\s*:\s*\{')
_SQL = re.compile(rb"\s*(--|/\*|INSERT INTO |(DROP|CREATE) TABLE )")
_TRIPLE = re.compile(rb"^<http[^>\n]*+>\s+<http[^>\n]*+>\s", re.MULTILINE)
_OTHER_ARCHIVE = re.compile(rb"PK\x03\x04|7z\xbc\xaf|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]", re.DOTALL)
_WEB_PAGE = re.compile(rb"\s*<(!doctype html|html)", re.IGNORECASE)


def reader_for(dump: Dump) -> Reader:
    """Return the function that reads this file."""
    head = dump.head
    if _NOTHING.match(head):
        return _read_nothing
    if _XML.match(head):
        return read_xml
    if _CIRRUS.match(head):
        return read_cirrus
    if _SQL.match(head):
        if b"langlinks" not in head:
            raise TextkinError(f"{dump.path} is SQL, of which only the langlinks table is read. Leave it out.")
        return read_langlinks
    if _OTHER_ARCHIVE.match(head):
        raise TextkinError(f"{dump.path} is packed with something other than gzip, bzip2 or xz. Unpack it first.")
    if _WEB_PAGE.match(head):
        raise TextkinError(f"{dump.path} is a web page, not a dump. Check the address that it came from.")
    return read_rdf if TURTLE.search(head) or _TRIPLE.search(head) else read_table


def _read_nothing(dump: Dump, writer: WikiWriter) -> None:
    dump.remarks.append("It is empty.")
