"""MediaWiki's XML export. Pages are parsed one by one, so that a broken one costs only itself."""

import html
import re
from itertools import pairwise
from xml.etree import ElementTree

from textkin.wiki.readers.dump import Dump
from textkin.wiki.readers.wikitext import Markup
from textkin.wiki.titles import (
    ARTICLE_NAMESPACE,
    CATEGORY_NAMESPACE,
    ENGLISH,
    FILE_NAMESPACE,
    category_name,
    page_title,
    site_language,
)
from textkin.wiki.writer import Article, WikiWriter

_NAMESPACE = re.compile(rb"<ns>(-?\d{1,9})</ns>")
_REDIRECT = re.compile(r"\s*#REDIRECT\s*:?\s*\[\[:?([^\[\]|]+)", re.IGNORECASE)
_CATEGORY_REDIRECT = re.compile(r"\{\{\s*cat(?:egory)?[ _]?redirect\s*\|\s*(?:1=)?(?::?category:)?([^{}|]+)", re.I)
_HIDDEN_CATEGORY = re.compile(
    r"__HIDDENCAT__|\{\{\s*(hidden ?cat|(tracking|maintenance|wikipedia|stub) category|monthly clean-?up category"
    r"|catégorie cachée|categoría oculta)",
    re.IGNORECASE,
)


def read_xml(dump: Dump, writer: WikiWriter) -> None:
    """Store articles and redirects, and the categories of category pages as their parents."""
    site = _Site(dump.head.partition(b"<page>")[0].decode(errors="replace"), writer)
    ending = dump.head
    for number, (piece, following) in enumerate(pairwise(dump.pieces(b"</page>")), 1):
        ending = following
        namespace = _NAMESPACE.search(piece)
        if namespace and int(namespace[1]) not in (ARTICLE_NAMESPACE, CATEGORY_NAMESPACE):
            continue
        *unclosed, page = piece.split(b"<page>")
        if len(unclosed) > 1:
            dump.skip(f"page {number}")
        try:
            site.store(ElementTree.fromstring(b"<page>" + page + b"</page>"), dump)
        except (ElementTree.ParseError, ValueError):
            dump.skip(f"page {number}")
    if b"</mediawiki>" not in ending:
        raise dump.cut_off()


class _Site:
    """The wiki that a dump's header describes."""

    def __init__(self, header: str, writer: WikiWriter) -> None:
        def found(pattern: str) -> list[str]:
            return list(map(html.unescape, re.findall(pattern, header)))

        self._writer = writer
        self._name = "".join(found(r"<dbname>([^<]+)")[:1])
        is_wikipedia = self._name and found(r"<base>[^<]*(\.wikipedia\.org)")
        self._lang = site_language(self._name) if is_wikipedia else [*found(r'xml:lang="([^"]+)'), ENGLISH][0]
        names = (found(rf'<namespace key="{key}"[^<>]*>([^<]+)') for key in (CATEGORY_NAMESPACE, FILE_NAMESPACE))
        self._markup = Markup(*names)

    def store(self, page: ElementTree.Element, dump: Dump) -> None:
        """Store one page. A ValueError means that it lacks a part."""
        title, namespace = page.findtext("title", "").strip(), int(page.findtext("ns", ""))
        if not title:
            raise ValueError("a page has no title")
        wikitext = page.findtext("revision[last()]/text", "")
        target = page.find("redirect[@title]")
        written = _REDIRECT.match(wikitext)
        redirect = target.attrib["title"] if target is not None else page_title(written[1]) if written else ""
        source_id = self._name, page.findtext("id", "")
        plain = self._markup.read(wikitext)
        if namespace == CATEGORY_NAMESPACE:
            self._store_category(category_name(title), wikitext, category_name(redirect), plain.categories)
        elif redirect:
            self._writer.add_redirect(self._lang, title, redirect)
            if plain.categories:
                self._writer.add_categories(self._lang, title, plain.categories)
        elif not self._writer.add_article(Article(self._lang, title, *plain), source_id):
            dump.repeated(title)

    def _store_category(self, name: str, wikitext: str, redirect: str, parents: list[str]) -> None:
        soft = _CATEGORY_REDIRECT.search(wikitext)
        if target := page_title(soft[1] if soft else redirect):
            self._writer.add_category_redirect(name, target)
        if _HIDDEN_CATEGORY.search(wikitext):
            self._writer.hide_category(name)
        for parent in parents:
            self._writer.add_parent(name, parent)
