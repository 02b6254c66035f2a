"""Deflate sizes of pairs: from the kernels where they apply, and from zlib elsewhere."""

import zlib
from collections.abc import Callable, Sequence

import numpy as np

from textkin import parallel
from textkin.compression.deflate import format
from textkin.compression.deflate.automaton import build_automaton
from textkin.compression.deflate.bounds import block_bounds
from textkin.compression.deflate.format import MAX_BYTES, MAX_CHAIN, Tallies
from textkin.compression.deflate.huffman import block_sizes
from textkin.compression.deflate.matches import find_matches
from textkin.compression.deflate.parse import STRIDE, Texts, tally_pairs
from textkin.compression.stored import join
from textkin.kernels import Array, Ints

_BLOCK = 2048  # pairs tallied at once
_SHORT_LIST = 256  # pairs whose tallies are kept, as sizes are often asked for after bounds
_SEAM_POSITIONS = 3  # positions of a pair that neither text's own hash chains hold

_Measure = Callable[[Tallies, Array], None]


def zlib_size(data: bytes) -> int:
    """The size of the bare deflate stream."""
    return len(zlib.compress(data, 9, wbits=-zlib.MAX_WBITS))


class DeflateTexts:
    """Texts made ready to follow any head. `overhead` is the bytes that gzip or zlib put around the stream."""

    def __init__(self, overhead: int) -> None:
        self.overhead = overhead
        self.pieces: list[bytes] = []
        self.sizes: Ints = np.zeros(0, np.int64)
        none = np.zeros(0, np.int64)
        self.packed = Texts(np.zeros(0, np.uint8), np.zeros(0, np.int32), none, none)
        self.by_length: tuple[Ints, Texts] = (none, self.packed)
        self.crowding: Ints = none

    def add(self, pieces: Sequence[bytes], n_jobs: int | None, title: str | None = None) -> None:
        """Append texts, and their own sizes to `sizes`."""
        lengths = np.fromiter(map(len, pieces), np.int64, len(pieces))
        order = np.argsort(lengths, kind="stable")  # the order in which they will be read
        data, offsets = join([pieces[row] if lengths[row] <= MAX_BYTES else b"" for row in order])
        matches, crowding = np.zeros(len(data) + STRIDE, np.int32), np.zeros(len(pieces), np.int64)
        batches = parallel.spans(len(pieces), _BLOCK)
        parallel.run(
            lambda span: find_matches(data, offsets[span.start : span.stop + 1], matches, crowding[span]),
            batches,
            n_jobs,
            title,
        )
        place, old = np.argsort(order), self.packed
        self.packed = Texts(
            np.concatenate([old.data, data, np.zeros(STRIDE, np.uint8)]),
            np.concatenate([old.matches, matches]),
            np.concatenate([old.starts, len(old.data) + offsets[place]]),
            np.concatenate([old.lengths, lengths]),
        )
        self.crowding = np.concatenate([self.crowding, crowding[place]])
        self.by_length = self.sort(np.arange(len(self.crowding)))
        rows = len(self.pieces) + order
        self.pieces += pieces
        nothing = DeflateHead(b"", self)
        alone = np.concatenate(parallel.run(lambda span: nothing.sizes(rows[span]), batches, n_jobs))
        self.sizes = np.concatenate([self.sizes, alone[place]])

    def sort(self, rows: Ints) -> tuple[Ints, Texts]:
        """Return the order that puts these rows' texts in rising length, and those texts in that order."""
        data, matches, starts, lengths = self.packed
        order = lengths[rows].argsort(kind="stable")
        return order, Texts(data, matches, starts[rows[order]], lengths[rows[order]])

    def after(self, head: bytes) -> "DeflateHead":
        """Prepare to measure `head` followed by any of the texts."""
        return DeflateHead(head, self)


class DeflateHead:
    """The first part of many pairs."""

    def __init__(self, head: bytes, texts: DeflateTexts) -> None:
        self._head, self._texts = head, texts
        self._data = np.frombuffer(bytearray(head if len(head) <= MAX_BYTES else b""), np.uint8)
        self._matches, crowding = np.zeros(len(self._data), np.int32), np.zeros(1, np.int64)
        find_matches(self._data, np.array([0, len(self._data)]), self._matches, crowding)
        self._chain_room = MAX_CHAIN - _SEAM_POSITIONS - crowding[0]
        self._automaton = build_automaton(self._data)
        self._recent: tuple[Ints, Tallies] | None = None

    def sizes(self, rows: Ints) -> Ints:
        """The size of the head followed by each of these distinct texts."""
        sizes = self._recall(rows)
        if sizes is None:
            sizes = self._measure(rows, block_sizes)
        for at in (sizes == 0).nonzero()[0]:
            sizes[at] = zlib_size(self._head + self._texts.pieces[rows[at]])
        return sizes + self._texts.overhead

    def bounds(self, rows: Ints) -> Ints:
        """Lower bounds on `sizes`."""
        return self._measure(rows, block_bounds) + self._texts.overhead

    def _recall(self, rows: Ints) -> Ints | None:
        """Size these rows from the tallies of a recent short list, if it had them all."""
        if not self._recent or len(rows) > _SHORT_LIST:
            return None
        tallied, (symbols, counts, totals) = self._recent
        found, places = (rows[:, None] == tallied).nonzero()
        if len(found) != len(rows):
            return None
        sizes = np.zeros(len(rows), np.int64)
        block_sizes(Tallies(symbols, counts, totals.take(places, axis=0)), sizes)
        return sizes

    def _measure(self, rows: Ints, measure: _Measure) -> Ints:
        """Apply `measure` to the tally of each pair. A pair outside the kernels' range gets 0."""
        texts = self._texts
        if len(rows) == len(texts.pieces) > _SHORT_LIST and self._in_range(slice(None)).all():
            by_row = np.zeros(len(rows), np.int64)
            by_row[texts.by_length[0]] = self._measure_sorted(texts.by_length[1], measure)[0]
            return by_row[rows]
        places = self._in_range(rows).nonzero()[0]
        order, ordered = texts.sort(rows[places])
        places = places[order]
        found, tallies = self._measure_sorted(ordered, measure)
        if len(places) <= _SHORT_LIST and found.all():
            self._recent = rows[places], tallies
        results = np.zeros(len(rows), np.int64)
        results[places] = found
        return results

    def _in_range(self, rows: Ints | slice) -> Array:
        lengths = self._texts.packed.lengths[rows]
        in_range = (lengths <= MAX_BYTES - len(self._head)) & (self._texts.crowding[rows] <= self._chain_room)
        return np.asarray(in_range if self._head else in_range & (lengths > 0))

    def _measure_sorted(self, texts: Texts, measure: _Measure) -> tuple[Ints, Tallies]:
        """Return each pair's result, and the tallies of the last block of them."""
        found = np.zeros(len(texts.starts), np.int64)
        block = min(len(found), _BLOCK)
        symbols, counts = np.empty((2, block * format.SYMBOLS + STRIDE), np.uint16)
        tallies = Tallies(symbols, counts, np.empty((block, format.TOTALS), np.int64))
        for start in range(0, len(found), _BLOCK):
            span = slice(start, start + _BLOCK)
            part, out = Texts(texts.data, texts.matches, texts.starts[span], texts.lengths[span]), found[span]
            tally_pairs(self._data, self._matches, self._automaton, part, tallies)
            measure(tallies, out)
            if len(self._head) + part.lengths[-1] >= format.MAX_SYMBOLS:
                out[tallies.totals[: len(out), format.OCCURRENCES] > format.MAX_SYMBOLS] = 0
        return found, tallies
