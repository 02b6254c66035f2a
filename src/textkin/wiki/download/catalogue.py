"""Which files make up a language's dump, and where each host keeps them and their checksums."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote, urlencode

from textkin.errors import TextkinError
from textkin.wiki.download.host import Host
from textkin.wiki.titles import ENGLISH, site_language

WIKIMEDIA = "https://dumps.wikimedia.org"
DBPEDIA = "https://downloads.dbpedia.org"
DATABUS = "https://databus.dbpedia.org"

# DBpedia has made no release since these.
_RELEASE, _FULL_TEXT_RELEASE, _LINKS_RELEASE = "2022.12.01", "2020.07.01", "2016.10.01"
_CHECKSUM_LINE = re.compile(r"^([0-9a-f]{64}|[0-9a-f]{40}) [ *]?(?:\./)?(.+?)\s*$", re.MULTILINE)
_PLAIN_NAME = re.compile(r"\w[\w.=+-]{0,200}", re.ASCII)
_CHECKSUM_QUERY = """SELECT ?url ?sum WHERE {{ VALUES ?version {{ {versions} }}
?version <http://www.w3.org/ns/dcat#distribution> ?part .
?part <http://www.w3.org/ns/dcat#downloadURL> ?url ; <https://dataid.dbpedia.org/databus#sha256sum> ?sum .
FILTER CONTAINS(STR(?url), "lang={lang}") }}"""


@dataclass(frozen=True)
class RemoteFile:
    """A file on a host. `checksum` is its published SHA-256 or SHA-1, if there is one."""

    url: str
    name: str
    size: int
    stamp: str
    checksum: str | None


class Catalogue:
    """Finds one language's files. Each method yields them, and notes in `notices` what the host lacks."""

    def __init__(self, host: Host, lang: str, mirror: str | None, notices: list[str]) -> None:
        self._host, self._lang, self._mirror, self._notices = host, lang, mirror, notices
        self._wikimedia = mirror or WIKIMEDIA
        self._site = f"{lang.replace('-', '_')}wiki"
        self._checksums: dict[str, str] = {}

    def cirrus(self) -> Iterator[RemoteFile]:
        """The newest complete CirrusSearch index, the category graph and the language links."""
        site, root = self._site, f"{self._wikimedia}/other/cirrus_search_index"
        for date in reversed(self._links(root, r"\d{8}")):
            folder = f"{root}/{date}/index_name={site}_content"
            names = self._links(folder, rf"_SUCCESS|{site}_content-\d+-\d+\.json\.bz2")
            if "_SUCCESS" in names[:-1]:  # it sorts before the parts
                break
        else:
            raise self._absent(root)
        for name in names[1:]:
            yield from self._file(folder, name)
        root = f"{self._wikimedia}/other/categoriesrdf"
        date = (self._host.text(f"{root}/lastdump/{site}-categories.last") or "").strip()
        folder = f"{root}/{date}" if date.isdecimal() else f"{root}/latest"
        names = self._links(folder, rf"{site}-\d{{8}}-categories\.ttl\.gz")
        yield from self._file(folder, *reversed(names), optional="category graph")
        yield from self._language_links()

    def xml(self) -> Iterator[RemoteFile]:
        """The newest complete export of current pages, and the language links."""
        root = f"{self._wikimedia}/other/mediawiki_content_current/{self._site}"
        for date in reversed(self._links(root, r"\d{4}-\d\d-\d\d")):
            folder = f"{root}/{date}/xml/bzip2"
            if names := [name for name in self._read_checksums(f"{folder}/SHA256SUMS") if name.endswith(".bz2")]:
                break
        else:
            raise self._absent(root)
        for name in names:
            yield from self._file(folder, name)
        yield from self._language_links()

    def dbpedia(self, full_texts: bool = False) -> Iterator[RemoteFile]:
        """Abstracts, categories and their parents, redirects and language links, and full texts if wanted."""
        # Each entry: the releases that may hold the file, the end of its name, and what is lost if it is optional.
        wanted: list[tuple[list[str], str, str | None]] = [
            ([f"text/long-abstracts/{_RELEASE}", f"text/short-abstracts/{_RELEASE}"], "", None),
            ([f"generic/categories/{_RELEASE}"], "_articles", None),
            ([f"generic/categories/{_RELEASE}"], "_skos", "category graph"),
            ([f"generic/redirects/{_RELEASE}"], "_transitive", "redirects"),
        ]
        if full_texts:
            wanted.append(([f"text/nif-context/{_FULL_TEXT_RELEASE}"], "", None))
        if site_language(self._lang) != ENGLISH:
            wanted.append(([f"generic/interlanguage-links/{_LINKS_RELEASE}"], "", "language links"))
        self._ask_databus(sorted({release for releases, _, _ in wanted for release in releases}))
        for releases, ending, optional in wanted:
            paths = [
                f"{release}/{release.split('/')[1]}_lang={self._lang}{ending}.ttl.{suffix}"
                for release in releases
                for suffix in ("bz2", "bzip2")
            ]
            yield from self._file(f"{self._mirror or DBPEDIA}/repo/dbpedia", *paths, optional=optional)

    def _language_links(self) -> Iterator[RemoteFile]:
        """English needs none: the other language's table names the English article."""
        if site_language(self._site) != ENGLISH:
            site, root = self._site, f"{self._wikimedia}/{self._site}"
            names = self._read_checksums(f"{root}/latest/{site}-latest-sha1sums.txt")
            dated = filter(None, (re.fullmatch(rf"{site}-(\d{{8}})-langlinks\.sql\.gz", name) for name in names))
            paths = [*(f"{name[1]}/{name[0]}" for name in dated), f"latest/{site}-latest-langlinks.sql.gz"]
            yield from self._file(root, *paths, optional="language links")

    def _file(self, folder: str, *paths: str, optional: str | None = None) -> Iterator[RemoteFile]:
        """Yield the first of `paths` that the host has."""
        for path in paths:
            if found := self._host.describe(f"{folder}/{path}"):
                name = path.rpartition("/")[2]
                yield RemoteFile(f"{folder}/{path}", name, *found, self._checksums.get(name))
                return
        if not optional:
            raise self._absent(f"{folder}/{paths[0]}")
        self._notices.append(f'The host has no {optional} for "{self._lang}".')

    def _links(self, folder: str, pattern: str) -> list[str]:
        """Return the sorted names in a folder's listing that match a pattern."""
        links = re.findall(r"""href=["']([^"']+)""", self._host.text(f"{folder}/") or "")
        names = {unquote(link).rstrip("/").rpartition("/")[2] for link in links}
        return sorted(name for name in names if re.fullmatch(pattern, name, re.ASCII))

    def _read_checksums(self, url: str) -> list[str]:
        listed = {name: checksum for checksum, name in _CHECKSUM_LINE.findall(self._host.text(url) or "")}
        for name in listed:
            if not _PLAIN_NAME.fullmatch(name):
                raise TextkinError(f"{url} lists {name[:80]!r}, which is not a plain file name. Try another --mirror.")
        self._checksums |= listed
        return list(listed)

    def _ask_databus(self, releases: list[str]) -> None:
        versions = " ".join(f"<{DATABUS}/dbpedia/{release}>" for release in releases)
        query = urlencode({"query": _CHECKSUM_QUERY.format(versions=versions, lang=self._lang), "format": "json"})
        try:
            answer = json.loads(self._host.text(f"{self._mirror or DATABUS}/sparql?{query}") or "")
            for row in answer["results"]["bindings"]:
                self._checksums[unquote(row["url"]["value"]).rpartition("/")[2]] = row["sum"]["value"].lower()
        except (AttributeError, LookupError, TypeError, ValueError):
            self._notices.append("The DBpedia Databus, which holds the checksums, gave no usable answer.")

    def _absent(self, url: str) -> TextkinError:
        return TextkinError(
            f'there is no complete dump for "{self._lang}" at {url}. Check the language code, or try another --source.'
        )
