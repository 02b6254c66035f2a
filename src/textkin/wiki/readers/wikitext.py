"""From wikitext to plain words, by regular expressions: a parser that builds a tree is too slow for a whole dump.

Every pattern stops at the next opening of its own construct, so that unclosed markup costs linear time.
"""

import html
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from textkin.wiki.titles import CATEGORY_PREFIXES, page_title

_MAX_NESTING = 12
_NOT_PROSE = (
    "ref|references|math|chem|ce|gallery|imagemap|timeline|score|graph|mapframe|maplink|hiero|syntaxhighlight|source"
    "|pre|nowiki|includeonly|templatedata|categorytree|inputbox|table|style|script"
)
_HIDDEN = re.compile(
    rf"<(?:!--.*?(?:-->|\Z)|({_NOT_PROSE})\b[^<>]*+(?<!/)>(?:[^<]++|<(?!/?\1\b))*+</\1\s*>)", re.DOTALL | re.IGNORECASE
)
_TEMPLATE = re.compile(r"\{\{(?:[^{}]++|\{(?!\{)|\}(?!\}))*+\}\}")
_PREFIXED_LINK = re.compile(r"\[\[([^\[\]|:\n]{1,40}+):([^\[\]|\n]++)[|\]]")
_PLAIN_LINK = re.compile(r"\[\[(?:[^\[\]|:]*+\|)?+([^\[\]|:]*+)\]\]")
_LINK = re.compile(r"\[\[([^\[\]|]*+)\|?((?:[^\[\]]++|\[(?!\[)|\](?!\]))*+)\]\]")
_WEB_LINK = re.compile(r"\[(?:https?:|ftp:|mailto:|//)[^\s\[\]]*+ ?([^\[\]\n]*+)\]")
_FILE_PREFIXES = frozenset({"file", "image", "media"})
_FILE_NAME = re.compile(r"\.(jpe?g|png|svg|gif|tiff?|webp|og[gva]|webm|mp[34]|wav|flac|midi?|pdf|djvu)\s*$", re.I)
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")
_HEADING = re.compile(r"\n=[^\n]*")
_TABLE_LINE_OR_BULLET = re.compile(r"\n[ \t:]*+(?:(?:\{\||[|!])[^\n]*|[*#;:-]*)")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*+>")
# Apart, each starts with a fixed character, which the regex engine finds many times faster than a choice of them.
_LEFTOVERS = tuple(
    map(re.compile, (r"''+", r"__[^\W\d_a-z]\w{1,30}?__", r"https?://\S+", r"\([\s,;:]*+\)", r"（[\s、，；]*+）"))
)
_SCRIPT_VARIANTS = re.compile(r"-\{(?:\w\|)?(?:\s*[a-z-]+:)?([^{};]*+)[^{}]*+\}-")
_STRAY_BRACKETS = ("{{", "}}", "[[", "]]")
_STYLE_RULE = re.compile(r"\.mw-parser-output[^{}]{0,500}+\{[^{}]*+\}")


class PlainPage(NamedTuple):
    """A page without its markup. The abstract is what comes before the first heading."""

    abstract: str
    text: str
    categories: list[str]


class Markup:
    """The wikitext of one site, whose names for the category and file namespaces are given."""

    def __init__(self, category_prefixes: Iterable[str] = (), file_prefixes: Iterable[str] = ()) -> None:
        self._category_prefixes = CATEGORY_PREFIXES | set(map(_prefix_key, category_prefixes))
        self._unspoken_prefixes = self._category_prefixes | _FILE_PREFIXES | set(map(_prefix_key, file_prefixes))

    def read(self, wikitext: str) -> PlainPage:
        """Separate a page's words from its categories, and drop the rest.

        >>> Markup().read("'''Tea'''{{efn|1}} is a [[Drink|hot drink]].[[Category:Herbal_teas]]")
        PlainPage(abstract='Tea is a hot drink.', text='Tea is a hot drink.', categories=['Herbal teas'])
        """
        text = _HIDDEN.sub("", wikitext)
        categories = self._categories(text)
        text = _unnest(_TEMPLATE, "", text)
        # Joining what `split` gives keeps each match's group, and is faster than `sub`.
        text = "".join(_WEB_LINK.split("".join(_PLAIN_LINK.split(text))))
        text = _TAG.sub(_tag_gap, _unnest(_LINK, self._link_words, text))
        opening, *sections = _HEADING.split("\n" + text)
        abstract = _words(opening)
        return PlainPage(abstract, f"{abstract}\n{_words(''.join(sections))}".strip(), categories)

    def _categories(self, text: str) -> list[str]:
        links = _PREFIXED_LINK.findall(text)
        names = (name for prefix, name in links if _prefix_key(prefix) in self._category_prefixes and "{" not in name)
        return [title for name in names if (title := page_title(_unescape(name)))]

    def _link_words(self, link: re.Match[str]) -> str:
        target, label = link.groups()
        prefix, colon, _ = target.lstrip(": ").partition(":")
        if colon and (_prefix_key(prefix) in self._unspoken_prefixes or _FILE_NAME.search(target)):
            return ""
        return label or ("" if colon and _LANGUAGE_PREFIX.fullmatch(prefix) else target.lstrip(":"))


def without_styles(text: str) -> str:
    """Remove the style sheets that leak into texts taken from rendered pages."""
    return (_STYLE_RULE.sub("", text) if ".mw-parser-output" in text else text).strip()


def _prefix_key(prefix: str) -> str:
    return prefix.replace("_", " ").strip().lower()


def _unnest(innermost: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str], text: str) -> str:
    for _ in range(_MAX_NESTING):
        text, replaced = innermost.subn(replacement, text)
        if not replaced:
            break
    return text


def _tag_gap(tag: re.Match[str]) -> str:
    return " " if tag[0].lower().startswith(("<br", "<li", "<p", "<div")) else ""


def _words(text: str) -> str:
    text = _SCRIPT_VARIANTS.sub(r"\1", _TABLE_LINE_OR_BULLET.sub("\n", text))
    for leftover in _LEFTOVERS:
        text = leftover.sub("", text)
    for brackets in _STRAY_BRACKETS:
        text = text.replace(brackets, " ")
    return "\n".join(filter(None, [" ".join(line.split()) for line in _unescape(text).split("\n")]))


def _unescape(text: str) -> str:
    try:
        return html.unescape(text)
    except ValueError:  # a character's number has thousands of digits
        return text
