"""textkin wiki."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

from textkin.cli.options import AsJson
from textkin.cli.show import notice, print_json, print_table, say
from textkin.errors import TextkinError

app = App(name="wiki", help="Download and import Wikipedia, or any categorised texts, to learn an atlas from.")

Folder = Annotated[Path, Parameter(alias="-o")]


@app.command(sort_key=0)
def download(
    languages: list[str],
    /,
    *,
    output: Folder,
    source: Literal["wikimedia", "wikimedia-xml", "dbpedia", "dbpedia-full"] = "wikimedia",
    mirror: str | None = None,
    contact: str | None = None,
    yes: Annotated[bool, Parameter(alias="-y")] = False,
) -> None:
    """Fetch Wikipedia's dumps, after stating their size. Run it again to resume.

    Example: textkin wiki download simple -o dumps/

    Parameters
    ----------
    languages
        Wikipedia's language codes, such as en, de or simple.
    output
        The folder to fill, which wiki import then reads.
    source
        wikimedia has full texts as plain text, wikimedia-xml as wikitext. dbpedia has abstracts from 2022 and is the
        smallest; dbpedia-full adds full texts from 2020.
    mirror
        A base address to use in place of the source's own.
    contact
        Your mail or web address, sent to the host. Wikimedia asks for one.
    yes
        Do not ask before fetching.
    """
    from textkin.wiki.download.plan import plan_download, size_text

    plan = plan_download(languages, output, source, mirror, contact)
    rows = [(file.name, size_text(file.size), "published" if file.checksum else "none") for file in plan.files]
    print_table(["file", "size", "checksum"], rows)
    _show_notices(plan.notices)
    missing = plan.missing_bytes()
    say(f"{size_text(sum(file.size for file in plan.files))} in all, {size_text(missing)} to fetch.")
    sys.stdout.flush()  # a log should have the size before the hours of fetching
    if missing and not yes and not _agrees():
        raise TextkinError("nothing was downloaded. Answer y, or add --yes, to go ahead.")
    plan.run()
    say(f"Saved in {output}. Next: textkin wiki import {output} -o wiki/")


@app.command(name="import", sort_key=1)
def import_(files: list[Path], /, *, output: Folder, encoding: str | None = None) -> None:
    """Make a wiki from DBpedia, MediaWiki XML, CirrusSearch, langlinks, JSON Lines or TSV files, in any order.

    Example: textkin wiki import dumps/ -o wiki/

    Parameters
    ----------
    files
        Dump files, compressed or not, or folders of them.
    output
        The wiki's folder. A wiki that is there is replaced once the import succeeds.
    encoding
        The encoding of JSON Lines, TSV and CSV files, such as cp1252. Detected by default.
    """
    from textkin.wiki.importing import import_wiki

    imported = import_wiki(files, output, encoding)
    _show_notices(imported.notices)
    say(f"Saved {output}.")
    _show_sizes(imported.wiki.sizes())


@app.command(sort_key=2)
def info(wiki: Path, /, *, as_json: AsJson = False) -> None:
    """Show what a wiki holds, and what it was imported from.

    Example: textkin wiki info wiki/

    Parameters
    ----------
    wiki
        A folder that wiki import wrote.
    """
    from textkin.wiki.store import Wiki

    about = Wiki(wiki).about()
    sizes = about.pop("sizes")
    if as_json:
        print_json(sizes | about)
        return
    _show_sizes(sizes)
    say()
    print_table(["language", "articles"], [(lang, f"{count:,}") for lang, count in about["languages"].items()])
    say()
    print_table(["imported from"], [[name] for name in about["sources"]])
    _show_notices(about["notices"])


def _show_sizes(sizes: dict[str, int]) -> None:
    print_table(["holds", "count"], [(name.replace("_", " "), f"{count:,}") for name, count in sizes.items()])


def _show_notices(lines: list[str]) -> None:
    for line in lines:
        notice(f"note: {line}")


def _agrees() -> bool:
    notice("Download? [y/N]")
    return sys.stdin is not None and sys.stdin.readline().strip().lower() in ("y", "yes")
