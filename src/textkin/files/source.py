"""From a file, a pipe or standard input to a stream of text: unpacking, decoding and cutting into lines."""

import codecs
import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, TypeVar

import chardet

from textkin.errors import TextkinError
from textkin.files.atomic import PathLike
from textkin.files.notices import Notices

Item = TypeVar("Item")

TEXT_LIMIT = 16 << 20
BATCH_LIMIT = 4 << 20
_CHUNK = 1 << 16
_HEAD_CHARACTERS = 1 << 18
_HEAD_LINES = range(20, 2000)

_GZIP = b"\x1f\x8b"
_OTHER_FORMATS = {
    rb"PK\x03\x04": "an xlsx workbook or a zip archive",
    rb"\xd0\xcf\x11\xe0": "an xls workbook",
    rb"PAR1\x15": "a Parquet file",
    rb"BZh\d1AY&SY|\xfd7zXZ|\x28\xb5\x2f\xfd": "compressed in another way than gzip",
    rb"(?s).{257}ustar[\0 ]": "a tar archive",
}
# Bytes that mean different things in different encodings. NUL is what marks UTF-16 that has no byte-order mark.
_TELLING_BYTE = re.compile(rb"[\0\x80-\xff]")
# Excel for Mac still writes Mac encodings. Admitting DOS code pages too makes Windows files be mistaken for them.
_LIKELY_ENCODINGS = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
# These two write other scripts in ASCII, so ordinary text can pass for them.
_ASCII_LOOKALIKES = ("utf-7", "hz")


def unsupported(name: str, kind: str) -> TextkinError:
    """Return the error for input in a format that has no reader."""
    return TextkinError(f"{name} is {kind}, which textkin cannot read yet. Give it as one CSV or JSON Lines file.")


def is_standard_stream(path: PathLike | None) -> bool:
    """Tell whether a path stands for standard input or output."""
    return path is None or os.fspath(path) == "-"


def format_suffix(path: PathLike) -> str:
    """Return the part of a file's name that tells its format: "csv" for Data.CSV.gz."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix[1:]


class Source:
    """The text of one input. Its `head` may be studied freely; `blocks` or `lines` then reads it all, once."""

    def __init__(self, stream: BinaryIO, path: PathLike | None, encoding: str | None) -> None:
        self.path = path
        self.name = "standard input" if path is None else os.fspath(path)
        self.suffix = "" if path is None else format_suffix(path)
        self.encoding = encoding or "utf-8"
        self.notices = Notices()
        self._position = 0
        self._rest = filter(None, self._decode(self._unpack(stream), detect=not encoding))
        self._opening: list[str] = []
        size = line_ends = 0
        for block in self._rest:
            self._opening.append(block if size else block.removeprefix("\ufeff"))
            size += len(block)
            line_ends += block.count("\n") or block.count("\r")
            if size > TEXT_LIMIT or (size >= _HEAD_CHARACTERS and line_ends >= _HEAD_LINES.start):
                break
        self.head = "".join(self._opening)
        if not self.head:
            raise TextkinError(f"{self.name} is empty. Give a file with one text a row.")
        self.head_lines = list(islice(io.StringIO(self.head, newline=""), _HEAD_LINES.stop))
        if size >= _HEAD_CHARACTERS and len(self.head_lines) > 1 and not self.head_lines[-1].endswith("\n"):
            self.head_lines.pop()  # it may stop short

    def blocks(self) -> Iterator[str]:
        """Yield the text in pieces that end anywhere."""
        for block in chain(self._opening, self._rest):
            self._position += len(block)
            yield block

    def lines(self, newline: str = "") -> Iterator[str]:
        """Return the lines with their ends. `newline` is the one line end that counts; by default all do."""
        return chain.from_iterable(self._line_lists(newline))

    def take(self, rows: Iterator[Item], count: int) -> list[Item]:
        """Return the next `count` rows read from this source, or fewer if they are long."""
        taken, stop = [], self._position + BATCH_LIMIT
        for row in islice(rows, count):
            taken.append(row)
            if self._position > stop:
                break
        return taken

    def too_long(self, place: str, remedy: str = "Split or shorten it.") -> TextkinError:
        """Return the error for a row beyond the limit."""
        return TextkinError(f"{self.name}, {place}: a text is over the limit of {TEXT_LIMIT >> 20} MB. {remedy}")

    def _line_lists(self, newline: str) -> Iterator[list[str]]:
        unfinished: list[str] = []
        count = 0
        for block in self.blocks():
            unfinished.append(block)
            if "\n" in block or (not newline and "\r" in block):
                lines = io.StringIO("".join(unfinished), newline=newline).readlines()
                # A final CR waits too, as it may be half of a CRLF.
                unfinished = [] if lines[-1].endswith("\n") else [lines.pop()]
                count += len(lines)
                yield lines
            elif sum(map(len, unfinished)) > TEXT_LIMIT:
                raise self.too_long(f"line {count + 1}")
        yield io.StringIO("".join(unfinished), newline=newline).readlines()

    def _unpack(self, stream: BinaryIO) -> Iterator[bytes]:
        try:
            first = stream.read(_CHUNK)
            read = stream.read
            if first.startswith(_GZIP):
                read = gzip.GzipFile(fileobj=_Rewound(first, stream), mode="rb").read
                first = read(_CHUNK)
            for signature, kind in _OTHER_FORMATS.items():
                if re.match(signature, first):
                    raise unsupported(self.name, kind)
            yield first
            if len(first) == _CHUNK:  # asking a terminal again would wait for a second end of input
                yield from iter(partial(read, _CHUNK), b"")
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise TextkinError(f"{self.name} is a damaged or cut-off gzip file. Copy or download it again.") from error

    def _decode(self, chunks: Iterator[bytes], detect: bool) -> Iterator[str]:
        """Decode strictly. ASCII tells nothing about an encoding, so detection waits for the first byte that does."""
        decoder = self._decoder()
        line = 1
        try:
            for chunk in chunks:
                if detect and (not chunk.isascii() or b"\0" in chunk):
                    chunk += b"".join(islice(chunks, 3))
                    self._detect(chunk)
                    decoder, detect = self._decoder(), False
                block = decoder.decode(chunk)
                line += block.count("\n")
                yield block
            yield decoder.decode(b"", final=True)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            raise TextkinError(
                f"{self.name}, line {line}: this is not {self.encoding} text. "
                "Name the file's encoding with --encoding, such as cp1252, or save it as UTF-8."
            ) from error

    def _detect(self, chunk: bytes) -> None:
        start = max(0, next(_TELLING_BYTE.finditer(chunk)).start() - 256)
        found = chardet.detect(
            chunk[start:],
            max_bytes=len(chunk),
            encoding_era=_LIKELY_ENCODINGS,
            exclude_encodings=_ASCII_LOOKALIKES,
            compat_names=False,
        )["encoding"]
        if found is None:
            raise TextkinError(f"{self.name} does not look like text. If it is, name its encoding with --encoding.")
        if found != "ascii":
            self.encoding = found
        if not self.encoding.startswith("utf"):
            self.notices.add(f"Read as {found}, which is a guess. If letters look wrong, use --encoding.")

    def _decoder(self) -> codecs.IncrementalDecoder:
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding)  # unlike the look-up below, refuses codecs such as hex
            return codecs.getincrementaldecoder(self.encoding)()
        except LookupError:
            raise TextkinError(
                f'there is no encoding "{self.encoding}". Give --encoding a name such as utf-8 or cp1252.'
            ) from None


class _Rewound(io.BytesIO):
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, first: bytes, rest: BinaryIO) -> None:
        super().__init__(first)
        self._rest = rest

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(size) or self._rest.read(-1 if size is None else size)


@contextmanager
def open_source(path: PathLike | None, encoding: str | None) -> Iterator[Source]:
    """Open a file or pipe; None or "-" is standard input."""
    if path is None or is_standard_stream(path):
        yield Source(sys.stdin.buffer, None, encoding)
        return
    if Path(path).is_dir():
        raise unsupported(os.fspath(path), "a folder")
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(Path(path).open("rb"))
        except OSError as error:
            raise TextkinError(f"cannot read {path}: {error.strerror}. Check the file's name and access.") from error
        yield Source(stream, path, encoding)
