"""The compressors on offer, and one interface to the sizes that they give pairs of texts."""

import bz2
import lzma
from collections.abc import Callable, Sequence
from functools import partial
from numbers import Integral
from typing import Any, NamedTuple, Protocol

import numpy as np

from textkin import parallel
from textkin.compression.deflate.sizes import DeflateTexts
from textkin.errors import TextkinError, install_hint
from textkin.kernels import Ints

Compress = Callable[[bytes], bytes | int]
"""A user's compressor. It returns the compressed bytes, or just their number."""

NAMES = ("gzip", "zlib", "zstd", "bz2", "lzma")
NO_WINDOW = 1 << 60

_DEFLATE_OVERHEAD = {"gzip": 18, "zlib": 6}
_WINDOWS = {"gzip": 32 << 10, "zlib": 32 << 10, "zstd": 2 << 20, "bz2": 900_000, "lzma": 8 << 20}


class Head(Protocol):
    """The first part of many pairs."""

    def sizes(self, rows: Ints) -> Ints:
        """The size of the head followed by each of these pieces."""

    def bounds(self, rows: Ints) -> Ints:
        """Lower bounds on `sizes`."""


class Pieces(Protocol):
    """Byte strings, numbered as they are added, that can follow any head."""

    sizes: Ints

    def add(self, pieces: Sequence[bytes], n_jobs: int | None, title: str | None) -> None:
        """Append pieces, and their own sizes to `sizes`."""

    def after(self, head: bytes) -> Head:
        """Prepare to measure `head` followed by any of the pieces."""


class Compressor(NamedTuple):
    """A compressor as distances need it."""

    new_pieces: Callable[[], Pieces]
    window: int
    """The bytes that it can see at once."""
    has_bounds: bool


def find_compressor(choice: str | Compress) -> Compressor:
    """Look up a name, or wrap a function."""
    if callable(choice):
        return Compressor(partial(_PlainPieces, choice), NO_WINDOW, has_bounds=False)
    if not isinstance(choice, str) or choice not in NAMES:
        raise TextkinError(f"there is no compressor {choice!r}. Choose one of {', '.join(NAMES)}.")
    if choice in _DEFLATE_OVERHEAD:
        return Compressor(partial(DeflateTexts, _DEFLATE_OVERHEAD[choice]), _WINDOWS[choice], has_bounds=True)
    return Compressor(partial(_PlainPieces, _library_function(choice)), _WINDOWS[choice], has_bounds=False)


def _library_function(name: str) -> Compress:
    if name != "zstd":
        return bz2.compress if name == "bz2" else lzma.compress
    try:
        import zstandard
    except ImportError:
        raise TextkinError(f"the compressor zstd needs an extra. {install_hint('zstd')}") from None
    return zstandard.compress


class _PlainPieces:
    """Pieces for a compressor that must be run on each pair."""

    def __init__(self, compress: Compress) -> None:
        self.compress = compress
        self.pieces: list[bytes] = []
        self.sizes: Ints = np.zeros(0, np.int64)

    def add(self, pieces: Sequence[bytes], n_jobs: int | None, title: str | None) -> None:
        sizes = np.array(parallel.run(self.size, pieces, n_jobs, title), np.int64)
        self.sizes = np.concatenate([self.sizes, sizes])
        self.pieces += pieces

    def after(self, head: bytes) -> Head:
        return _PlainHead(head, self)

    def size(self, data: bytes) -> int:
        result: Any = self.compress(data)
        if isinstance(result, bytes | bytearray | memoryview):
            return len(result)
        if not isinstance(result, Integral):
            raise TextkinError(
                f"the compressor returned a {type(result).__name__}. Make it return bytes, or their number."
            )
        return int(result)


class _PlainHead(NamedTuple):
    head: bytes
    tails: _PlainPieces

    def sizes(self, rows: Ints) -> Ints:
        return np.array([self.tails.size(self.head + self.tails.pieces[row]) for row in rows], np.int64)

    def bounds(self, rows: Ints) -> Ints:
        return np.zeros(len(rows), np.int64)
