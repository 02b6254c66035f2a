"""DBpedia's N-Triples and N-Quads, and Wikimedia's category graph in Turtle. A predicate tells what to store."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any
from urllib.parse import unquote

from textkin.wiki.readers.dump import Dump
from textkin.wiki.readers.wikitext import without_styles
from textkin.wiki.titles import CATEGORY_PREFIXES, ENGLISH, category_name, site_language
from textkin.wiki.writer import TextKind, WikiWriter

TURTLE = re.compile(rb"^(@prefix|@base|PREFIX)\s", re.MULTILINE)

_PAGE = re.compile(r"https?://(?:([\w-]+)\.)?(?:dbpedia\.org/resource|wikipedia\.org/wiki)/(.+)")
_DBPEDIA = "http://dbpedia.org/ontology/"
_MEDIAWIKI = "https://www.mediawiki.org/ontology#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"


def read_rdf(dump: Dump, writer: WikiWriter) -> None:
    """Store the statements that a wiki has a use for."""
    used = False
    for statement in _statements(dump):
        predicate = statement.predicate.value
        try:
            if store := _STORES.get(predicate):
                store(writer, *_page(statement.subject.value), statement.object)
                used = True
            elif predicate == _TYPE and statement.object.value == _MEDIAWIKI + "HiddenCategory":
                writer.hide_category(_category(statement.subject))
                used = True
        except (AttributeError, ValueError):  # a literal where a page belongs, or the reverse
            dump.skip(str(statement.subject))
    if not used:
        dump.remarks.append("It has no texts, categories, redirects or language links, so it added nothing.")


def _statements(dump: Dump) -> Iterator[Any]:
    from pyoxigraph import RdfFormat, parse

    with dump.stream() as stream:
        # N-Quads includes N-Triples. Lenient, because DBpedia's IRIs hold characters that the standard forbids.
        parser = parse(stream, RdfFormat.TURTLE if TURTLE.search(dump.head) else RdfFormat.N_QUADS, lenient=True)
        last_bad_line = None
        while True:
            try:
                yield from parser
                return
            except SyntaxError as error:  # the parser goes on from the next statement
                if error.lineno != last_bad_line:
                    dump.skip(f"line {error.lineno}")
                last_bad_line = error.lineno
            except MemoryError as error:  # its word for a token that never ends
                raise dump.cut_off() from error


@lru_cache(maxsize=1 << 16)
def _page(address: str) -> tuple[str, str]:
    """Return the language and title of the page at an address."""
    found = _PAGE.match(address.partition("?dbpv=")[0])
    if not found:
        raise ValueError(f"{address} is not a page")
    return site_language(found[1] or ENGLISH), unquote(found[2]).replace("_", " ")


def _category(address: Any) -> str:
    return category_name(_page(address.value)[1])


def _store_text(kind: TextKind, writer: WikiWriter, lang: str, title: str, literal: Any) -> None:
    text = without_styles(literal.value)
    spoken = site_language(literal.language or lang)
    if lang == ENGLISH != spoken:  # some releases file other languages' texts under the English address
        writer.add_language_link(title, spoken, title)
        lang = spoken
    writer.add_text(lang, title, kind, text)
    opening, more, _ = text.partition("\n\n")
    if kind == "text" and more:
        writer.add_text(lang, title, "summary", opening)


def _store_membership(writer: WikiWriter, lang: str, title: str, category: Any) -> None:
    writer.add_categories(lang, title, (_category(category),))


def _store_parent(writer: WikiWriter, lang: str, title: str, parent: Any) -> None:
    writer.add_parent(category_name(title), _category(parent))


def _store_redirect(writer: WikiWriter, lang: str, title: str, target: Any) -> None:
    prefix, colon, _ = title.partition(":")
    if colon and prefix.lower() in CATEGORY_PREFIXES:
        writer.add_category_redirect(category_name(title), _category(target))
    else:
        writer.add_redirect(lang, title, _page(target.value)[1])


def _store_link(writer: WikiWriter, lang: str, title: str, other: Any) -> None:
    if _PAGE.match(other.value):  # `sameAs` leads to Wikidata and other sites too
        other_lang, other_title = _page(other.value)
        if lang == ENGLISH:
            writer.add_language_link(title, other_lang, other_title)
        elif other_lang == ENGLISH:
            writer.add_language_link(other_title, lang, title)


_STORES: dict[str, Callable[[WikiWriter, str, str, Any], None]] = {
    "http://purl.org/dc/terms/subject": _store_membership,
    "http://www.w3.org/2004/02/skos/core#broader": _store_parent,
    "http://www.w3.org/2000/01/rdf-schema#comment": partial(_store_text, "summary"),
    _DBPEDIA + "abstract": partial(_store_text, "abstract"),
    "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#isString": partial(_store_text, "text"),
    _DBPEDIA + "wikiPageRedirects": _store_redirect,
    _DBPEDIA + "wikiPageInterLanguageLink": _store_link,
    "http://www.w3.org/2002/07/owl#sameAs": _store_link,
    _MEDIAWIKI + "isInCategory": _store_parent,
}
