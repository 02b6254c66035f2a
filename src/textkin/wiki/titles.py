"""How MediaWiki names pages and wikis, and which categories are only its housekeeping."""

import re

ENGLISH = "en"
ARTICLE_NAMESPACE, FILE_NAMESPACE, CATEGORY_NAMESPACE = 0, 6, 14
# A dump names its own namespaces at most, yet their aliases and pages copied from other wikis use further names.
CATEGORY_PREFIXES = {
    *("category", "kategorie", "categoría", "catégorie", "categoria", "categorie", "kategoria", "kategori"),
    *("категория", "категорія", "分类", "分類", "カテゴリ", "분류", "تصنيف"),
}

# Hidden categories are marked in some dumps only, so the usual names count too. Each pattern is matched at the start.
_MAINTENANCE = re.compile(
    r"(All |Wikipedia )?([Aa]rticles|[Pp]ages|[Cc]ategories) (with(out)?|containing|needing|lacking|using|to be|that"
    r"|which|requiring|including|incorporating|prone|sourced|covered|created|missing|for deletion)\b"
    r"|All .*\b(articles|pages|redirects)\b|Wikipedia[ :]|WikiProject |CS1\b|Webarchive template|Commons category "
    r"|Use .*(dates|English)( from |$)|Short description |Coordinates (on|not on) Wikidata|Official website .*Wikidata"
    r"|(Hidden|Tracking|Container|Stub|Maintenance) categories$|(Good|Featured|Spoken) (articles|lists)$"
    r"|(Unprintworthy |Printworthy )?[Rr]edirects\b|.* stubs$|.*[Dd]isambiguation( pages)?$|.* from [A-Z]\w+ 20\d\d$"
    r"|Wikipédia:|Portail:|Projet:|Wikiproyecto:|Article (à|de qualité|avec|contenant|manquant|utilisant)\b"
    r"|Page (avec|utilisant|pointant)\b|Bon article\b|Homonymie\b|Begriffsklärung$"
)
HIDDEN_PARENTS = ("Hidden categories", "Tracking categories", "Catégorie cachée", "Kategorie:Versteckt")


def is_maintenance(category: str) -> bool:
    """Tell by its name whether a category is about the upkeep of pages, not their subject."""
    return bool(_MAINTENANCE.match(category))


def page_title(link: str) -> str:
    """Return the title that a link leads to.

    >>> page_title("  prime_number#History")
    'Prime number'
    """
    title = " ".join(link.partition("#")[0].replace("_", " ").split()).strip("\u200e\u200f")
    return title[:1].title() + title[1:] if len(title[:1].title()) == 1 else title


def site_language(site: str) -> str:
    """Return the language of a Wikipedia, given its database's name or its subdomain.

    >>> site_language("zh_yuewiki"), site_language("simple")
    ('zh-yue', 'en')
    """
    code = site.removesuffix("wiki").replace("_", "-")
    return ENGLISH if code == "simple" else code


def category_name(title: str) -> str:
    """Return a category page's title without its namespace, in whatever language that is."""
    return title.partition(":")[2].strip() or title


def site_in_name(file_name: str) -> str:
    """Return the name of the database that a dump's file name starts with, if any.

    >>> site_in_name("dewiki_content-20260104-00000.json.bz2")
    'dewiki'
    """
    found = re.match(r"[a-z_]+?wiki(?![a-z])", file_name)
    return found[0] if found else ""
