"""CirrusSearch's index: a line with a page's id, then a line with its plain text, categories and redirects."""

from typing import Any

from textkin.wiki.readers.dump import Dump
from textkin.wiki.readers.json_values import as_names, as_text, json_objects
from textkin.wiki.readers.wikitext import without_styles
from textkin.wiki.titles import ARTICLE_NAMESPACE, CATEGORY_NAMESPACE, ENGLISH, site_in_name, site_language
from textkin.wiki.writer import Article, WikiWriter


def read_cirrus(dump: Dump, writer: WikiWriter) -> None:
    """Store articles with their redirects, and the categories of category pages as their parents."""
    named_site = site_in_name(dump.path.name)
    page_id, announced_at = "", 0
    for number, page in json_objects(dump.pieces(), dump):
        if isinstance(page.get("index"), dict):
            page_id, announced_at = as_text(page["index"].get("_id")), number
            continue
        title, namespace = as_text(page.get("title")), page.get("namespace", ARTICLE_NAMESPACE)
        if not title:
            dump.skip(f"line {number}")
        elif namespace == CATEGORY_NAMESPACE:
            for parent in as_names(page.get("category")):
                writer.add_parent(title, parent)
        elif namespace == ARTICLE_NAMESPACE:
            site = as_text(page.get("wiki")) or named_site
            own_id = page_id if number == announced_at + 1 else as_text(page.get("page_id"))
            if not _store_article(page, title, (site, own_id), writer):
                dump.repeated(title)


def _store_article(page: dict[str, Any], title: str, source_id: tuple[str, str], writer: WikiWriter) -> bool:
    site = source_id[0]
    lang = site_language(site) if site.endswith("wiki") else as_text(page.get("language")) or ENGLISH
    redirects = page.get("redirect")
    for redirect in redirects if isinstance(redirects, list) else ():
        in_articles = isinstance(redirect, dict) and redirect.get("namespace") == ARTICLE_NAMESPACE
        if in_articles and (other_title := as_text(redirect.get("title"))):
            writer.add_redirect(lang, other_title, title)
    abstract, text = (without_styles(as_text(page.get(key))) for key in ("opening_text", "text"))
    return writer.add_article(Article(lang, title, abstract, text, as_names(page.get("category"))), source_id)
