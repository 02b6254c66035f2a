"""A download in two steps: finding out what there is and how large it is, then fetching it."""

import hashlib
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from textkin import parallel
from textkin.errors import TextkinError
from textkin.files.atomic import PathLike
from textkin.wiki.download.catalogue import Catalogue, RemoteFile
from textkin.wiki.download.host import Host, connect
from textkin.wiki.folders import PARTIAL_SUFFIX, record_download

SOURCES: dict[str, Callable[[Catalogue], Iterator[RemoteFile]]] = {
    "wikimedia": Catalogue.cirrus,
    "wikimedia-xml": Catalogue.xml,
    "dbpedia": Catalogue.dbpedia,
    "dbpedia-full": partial(Catalogue.dbpedia, full_texts=True),
}
_LANGUAGE = re.compile(r"[a-z]{2,12}(-[a-z]+)*")
_SHA1_DIGITS = 40


@dataclass(frozen=True)
class Download:
    """The files of each language, and what a user should know before they are fetched."""

    folder: Path
    languages: dict[str, list[RemoteFile]]
    notices: list[str]
    contact: str | None = None

    @property
    def files(self) -> list[RemoteFile]:
        """The files of all languages."""
        return [file for files in self.languages.values() for file in files]

    def missing_bytes(self) -> int:
        """How much is not in the folder yet. A file that fails its checksum counts as missing."""
        return sum(max(0, file.size - _size(self._part(file))) for file in self.files if file not in self._whole)

    def run(self) -> None:
        """Fetch what is missing. A file gets its own name only once it is whole and has passed its checksum."""
        self.folder.mkdir(parents=True, exist_ok=True)
        missing, free = self.missing_bytes(), shutil.disk_usage(self.folder).free
        if missing > free:
            raise TextkinError(
                f"{self.folder} has {size_text(free)} free, and {size_text(missing)} are needed. "
                "Make room, or choose another folder with -o."
            )
        record_download(self.folder, {lang: [file.name for file in files] for lang, files in self.languages.items()})
        with connect(self.contact) as host, parallel.progress(f"Downloading {size_text(missing)}", missing) as advance:
            for file in self.files:
                if file not in self._whole:
                    self._fetch(file, host, advance)
                    self._whole.add(file)

    @cached_property
    def _whole(self) -> set[RemoteFile]:
        """The files that are in the folder and intact. Checking reads gigabytes, so it is done once."""
        return {file for file in self.files if _is_intact(self.folder / file.name, file)}

    def _fetch(self, file: RemoteFile, host: Host, advance: parallel.Advance) -> None:
        path, part = self.folder / file.name, self._part(file)
        for stale in set(self.folder.glob(f"{file.name}.*{PARTIAL_SUFFIX}")) - {part}:
            stale.unlink()
        host.complete(file.url, part, file.size, advance)
        if not _is_intact(part, file):
            part.unlink()
            raise TextkinError(
                f"{file.name} does not match its published checksum or size, and was deleted. "
                "Run the same command again, or try another --mirror."
            )
        part.replace(path)

    def _part(self, file: RemoteFile) -> Path:
        """A partial file is named for the version that it is of, so that two versions are never joined."""
        version = hashlib.sha256(f"{file.size} {file.checksum or file.stamp}".encode()).hexdigest()[:8]
        return self.folder / f"{file.name}.{version}{PARTIAL_SUFFIX}"


def plan_download(
    languages: Sequence[str],
    folder: PathLike,
    source: str = "wikimedia",
    mirror: str | None = None,
    contact: str | None = None,
) -> Download:
    """Ask the host for the newest dump in each language. Nothing is written until the result's `run` is called."""
    if source not in SOURCES:
        raise TextkinError(f'there is no source "{source}". Give --source one of {", ".join(SOURCES)}.')
    for lang in languages or [""]:
        if not _LANGUAGE.fullmatch(lang):
            raise TextkinError(f'"{lang}" is not a language code. Give one such as en, de, simple or zh-yue.')
    if mirror is not None and not re.match(r"https?://[^/]", mirror):
        raise TextkinError(f'"{mirror}" is not a web address. Give --mirror one that starts with https:// or http://.')
    if Path(folder).is_file():
        raise TextkinError(f"{folder} is a file, and a download needs a folder. Choose another name with -o.")
    notices: list[str] = []
    with connect(contact) as host, parallel.progress("Asking the host what it has"):
        found = {
            lang: list(SOURCES[source](Catalogue(host, lang, mirror and mirror.rstrip("/"), notices)))
            for lang in dict.fromkeys(languages)
        }
    return Download(Path(folder), found, list(dict.fromkeys(notices)), contact)


def size_text(size: float) -> str:
    """Return a number of bytes as people write it.

    >>> size_text(552_000_000), size_text(12)
    ('552.0 MB', '12 B')
    """
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size >= scale:
            return f"{size / scale:,.1f} {unit}"
    return f"{size} B"


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def _is_intact(path: Path, file: RemoteFile) -> bool:
    if not path.is_file() or _size(path) != file.size:
        return False
    if not file.checksum:
        return True
    with parallel.progress(f"Checking {file.name}"), path.open("rb") as stream:
        algorithm = "sha1" if len(file.checksum) == _SHA1_DIGITS else "sha256"
        return hashlib.file_digest(stream, algorithm).hexdigest() == file.checksum
