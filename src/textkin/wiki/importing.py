"""Importing a wiki from dumps of any kind, in any order."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from textkin.files.atomic import PathLike
from textkin.wiki.folders import files_in
from textkin.wiki.readers.dump import Dump
from textkin.wiki.readers.formats import reader_for
from textkin.wiki.readers.langlinks import read_langlinks
from textkin.wiki.store import Wiki
from textkin.wiki.writer import writing


@dataclass(frozen=True)
class Imported:
    """A new wiki, and a line for each kind of record that was not taken as it stood."""

    wiki: Wiki
    notices: list[str]


def import_wiki(files: Sequence[PathLike], destination: PathLike, encoding: str | None = None) -> Imported:
    """Read dump files, or folders of them, into the folder `destination`, replacing its wiki if all goes well.

    `encoding` is that of JSON Lines, TSV and CSV files; it is detected by default. Other dumps are always UTF-8.
    """
    paths, notices = [], []
    for path in map(Path, [files] if isinstance(files, str | os.PathLike) else files):
        found, left_out = files_in(path) if path.is_dir() else ([path], [])
        paths += found
        notices += left_out
    # Every file is opened before the long work starts. The link tables come last: they keep only known languages.
    dumps = [Dump(path, encoding) for path in dict.fromkeys(paths)]
    steps = sorted(((dump, reader_for(dump)) for dump in dumps), key=lambda step: step[1] is read_langlinks)
    with writing(destination) as writer:
        writer.draft.notices = notices
        for dump, read in steps:
            read(dump, writer)
            writer.draft.sources.append(dump.path.name)
            notices += dump.notices()
    return Imported(Wiki(destination), notices)
