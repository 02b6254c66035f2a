"""Time and peak memory of `wiki import` and `atlas build` on generated wikis, each command in a process of its own.

python -m benchmarks.scale [ARTICLES...]

English Wikipedia has 7,000,000 articles; that size needs about 15 GB of free disk.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import generated_wiki
from benchmarks.measuring import print_header, print_row

_WARM_UP_ARTICLES = 2000


def main() -> None:
    """Print a row for each size, with its total time over the first size's."""
    _measure(_WARM_UP_ARTICLES)
    print_header("articles", "import, s", "build, s", "growth", "import, GB", "build, GB")
    first = None
    for articles in map(int, sys.argv[1:] or (100_000, 1_000_000)):
        seconds, gigabytes = zip(*_measure(articles), strict=True)
        first = first or sum(seconds)
        print_row([f"{articles:,}", *seconds, f"{sum(seconds) / first:.1f}x", *gigabytes])


def _measure(articles: int) -> list[tuple[float, float]]:
    with tempfile.TemporaryDirectory() as folder:
        files, wiki = generated_wiki.write(Path(folder, "dump"), articles), Path(folder, "wiki")
        return [_run("wiki", "import", *files, "-o", wiki), _run("atlas", "build", wiki, "-o", Path(folder, "atlas"))]


def _run(*arguments: object) -> tuple[float, float]:
    start = time.perf_counter()
    process = subprocess.Popen([Path(sys.executable).with_name("textkin"), *map(str, arguments)], stdout=sys.stderr)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"textkin {arguments[0]} {arguments[1]} failed")
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


if __name__ == "__main__":
    main()
