"""One file of a dump as a stream of bytes, whatever it is packed with."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, BinaryIO

from textkin import parallel
from textkin.errors import TextkinError, install_hint

HEAD_BYTES = 1 << 16
RECORD_LIMIT = 256 << 20
LARGE_BZIP2 = 32 << 20
_CHUNK = 1 << 20
_BZIP2 = rb"BZh[1-9](1AY&SY|\x17rE8P)"
_UNPACKERS: dict[bytes, Any] = {rb"\x1f\x8b": gzip.open, _BZIP2: bz2.open, rb"\xfd7zXZ": lzma.open}


class Dump:
    """A file to import. It keeps count of the records that its reader could not take as they stood."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.path = path
        self.encoding = encoding
        self.remarks: list[str] = []
        self._counts: Counter[str] = Counter()
        self._first_places: dict[str, str] = {}
        if not path.is_file():
            raise TextkinError(f"there is no file {path}. Give dump files, or a folder of them; not a pipe.")
        self.size = path.stat().st_size
        with self._open(None, threads=1) as stream:
            self.head = stream.read(HEAD_BYTES).removeprefix(b"\xef\xbb\xbf")

    @contextmanager
    def stream(self) -> Iterator[BinaryIO]:
        """Open the unpacked content, and show the progress of reading it."""
        with (
            parallel.progress(f"Importing {self.path.name}", self.size) as advance,
            self._open(advance, parallel.thread_count(None)) as stream,
        ):
            yield stream

    def pieces(self, separator: bytes = b"\n") -> Iterator[bytes]:
        """Yield what lies between separators, and last what follows them, which may be empty."""
        rest = b""
        with self.stream() as stream:
            # Doubling keeps the work on a long record linear in its size.
            while chunk := stream.read(max(_CHUNK, len(rest))):
                *whole, rest = (rest + chunk).split(separator)
                yield from whole
                if len(rest) > RECORD_LIMIT:
                    raise TextkinError(
                        f"{self.path} has a record over {RECORD_LIMIT >> 20} MB. Give a dump of current pages only."
                    )
        yield rest

    def tally(self, what: str, place: str) -> None:
        """Count a record of the kind that `what` describes."""
        self._counts[what] += 1
        self._first_places.setdefault(what, place[:100])

    def skip(self, place: str) -> None:
        """Count a record that could not be read."""
        self.tally("Unreadable records, skipped", place)

    def repeated(self, title: str) -> None:
        """Count an article whose title had been read before."""
        self.tally("Repeated titles, merged", title)

    def notices(self) -> list[str]:
        """One line for each remark and each kind of record counted."""
        counts = [f"{what}: {count:,} (first: {self._first_places[what]})." for what, count in self._counts.items()]
        return [f"{self.path.name}: {line}" for line in self.remarks + counts]

    def cut_off(self) -> TextkinError:
        """Return the error for a file that does not reach its end."""
        return TextkinError(f"{self.path} is damaged or cut off. Download or copy it again.")

    @contextmanager
    def _open(self, advance: parallel.Advance | None, threads: int) -> Iterator[BinaryIO]:
        with ExitStack() as stack:
            file = stack.enter_context(self.path.open("rb"))
            opening = file.peek(10)
            packing = next((signature for signature in _UNPACKERS if re.match(signature, opening)), None)
            unpack = _UNPACKERS[packing] if packing else None
            if packing == _BZIP2 and self.size >= LARGE_BZIP2 and threads > 1:
                if find_spec("indexed_bzip2"):
                    unpack = _parallel_bzip2
                else:
                    self.remarks.append(f"An extra unpacks bzip2 on all cores. {install_hint('dumps')}")
            content = stack.enter_context(unpack(file)) if unpack else file
            yield io.BufferedReader(_Watched(self, file, content, advance), HEAD_BYTES)


def _parallel_bzip2(file: BinaryIO) -> Any:
    return import_module("indexed_bzip2").open(file.name, parallelization=parallel.thread_count(None))


class _Watched(io.RawIOBase):
    """Unpacked content that reports its progress through the file, and damage as a TextkinError."""

    def __init__(self, dump: Dump, file: BinaryIO, content: Any, advance: parallel.Advance | None) -> None:
        self._dump, self._file, self._content, self._advance = dump, file, content, advance
        self._position = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count: int = self._content.readinto(buffer)
        except (EOFError, OSError, RuntimeError, ValueError, lzma.LZMAError, zlib.error) as error:
            if isinstance(error, OSError) and error.errno:
                raise  # the disk's fault, not the archive's
            raise self._dump.cut_off() from error
        in_parallel = hasattr(self._content, "tell_compressed")
        position = self._content.tell_compressed() // 8 if in_parallel else self._file.tell()
        # Unpackers take a damaged stream that follows a sound one for padding, and stop there.
        if not count and position < self._dump.size:
            raise self._dump.cut_off()
        if self._advance and position > self._position:
            self._advance(position - self._position)
            self._position = position
        return count
