"""An index of byte grams that guesses which examples compress best with a query.

A match saves bytes in proportion to the grams that it spans, so shared grams estimate the distance. A query reads the
lists of its rarest grams up to a fixed budget, which keeps its cost from growing with the examples.
"""

from collections.abc import Callable, Sequence

import numpy as np

from textkin.compression.stored import encode, join
from textkin.kernels import Array, Ints, borrowing_kernel, inline_kernel, kernel
from textkin.simd import prefetch

_GRAM_BYTES = 5
_MAX_BUCKET_BITS = 24
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_START_BITS = 40
_START = (1 << _START_BITS) - 1
_LONGEST_LIST = 1 << 22
_GRADES = 4096
_BUDGET = 24_000  # entries of the index that a query may read; more for a long one
_BUDGET_PER_BYTE = 40

# Bytes that two texts save together: headers, common short strings (by the smaller size), and shared grams.
_SAVED_ANYWAY = 35.0
_SAVED_PER_BYTE = 0.06
_SAVED_PER_GRAM = 0.8


class GramIndex:
    """For each bucket of grams, the texts that hold one. `sizes` are the texts' compressed sizes."""

    def __init__(self, texts: Sequence[str], sizes: Ints) -> None:
        data, offsets = join(encode(texts))
        self.bits = min(max(len(data).bit_length() - 1, 10), _MAX_BUCKET_BITS)
        self.starts, self.postings = _invert(data, offsets, self.bits)
        self.sizes = sizes.astype(np.float32)
        self.by_size = np.argsort(sizes, kind="stable")
        self.sorted_sizes = sizes[self.by_size]

    def shortlister(self, count: int) -> Callable[[bytes, int], Ints]:
        """Return a function, for one thread, from a query and its size to the rows of `count` promising texts."""
        shared, touched = np.zeros(len(self.sizes), np.int32), np.empty(len(self.sizes) + 1, np.int32)

        def shortlist(data: bytes, size: int) -> Ints:
            # Texts of the query's own size are near even if they share nothing, and they keep the list full.
            first = min(max(int(self.sorted_sizes.searchsorted(size)) - count // 2, 0), len(self.sizes) - count)
            alike = self.by_size[first : first + count]
            lists = _lists(np.frombuffer(bytearray(data), np.uint8), self.bits, self.starts)
            lists.sort()
            budget = max(_BUDGET, _BUDGET_PER_BYTE * len(data))
            found = _count_shared(lists, self.postings, budget, alike, shared, touched)
            return _most_promising(touched[:found], shared, self.sizes, size, count)

        return shortlist


@inline_kernel
def _bucket(text: Array, position: int, bits: int) -> np.uint64:
    gram = np.uint64(0)
    for byte in range(_GRAM_BYTES):
        gram = gram << np.uint64(8) | text[np.uint64(position + byte)]
    return gram * _MULTIPLIER >> np.uint64(64 - bits)


@kernel
def _buckets(text: Array, bits: int) -> Array:
    buckets = np.zeros(max(len(text) - _GRAM_BYTES + 1, 0), np.int32)
    for position in range(len(buckets)):
        buckets[position] = _bucket(text, position, bits)
    return buckets


@kernel
def _invert(data: Array, offsets: Array, bits: int) -> tuple[Array, Array]:
    """Count each bucket's texts on the first pass, and list them on the second."""
    starts, postings = np.zeros((1 << bits) + 1, np.int64), np.zeros(0, np.int32)
    for listing in range(2):
        last_seen = np.zeros(1 << bits, np.int32)
        for row in range(len(offsets) - 1):
            for bucket in _buckets(data[offsets[row] : offsets[row + 1]], bits):
                if last_seen[bucket] <= row:
                    last_seen[bucket] = row + 1
                    starts[bucket] += -1 if listing else 1
                    if listing:
                        postings[starts[bucket]] = row
        if not listing:
            for bucket in range(1, len(starts)):
                starts[bucket] += starts[bucket - 1]
            postings = np.zeros(starts[-1], np.int32)
    return starts, postings


@kernel
def _lists(text: Array, bits: int, starts: Array) -> Array:
    """The postings of each gram, as `length << _START_BITS | start`, so that sorting puts the rarest first."""
    buckets = _buckets(text, bits)
    lists = np.zeros(len(buckets), np.int64)
    for at, bucket in enumerate(buckets):
        lists[at] = min(starts[bucket + 1] - starts[bucket], _LONGEST_LIST) << _START_BITS | starts[bucket]
    return lists


@borrowing_kernel
def _count_shared(lists: Array, postings: Array, budget: int, always: Array, shared: Array, touched: Array) -> int:
    """List in `touched` the rows met, and return their number. `shared` gets 1 + the grams that each shares."""
    found = previous = 0
    for row in always:
        touched[found], shared[row] = row, 1
        found += 1
    for entry in lists:
        prefetch(postings, entry & _START)
    for entry in lists:
        length = min(entry >> _START_BITS, budget) if entry != previous else 0
        budget, previous, rows = budget - length, entry, postings[entry & _START :]
        for at in range(length):
            row = np.uint32(rows[at])
            touched[np.uint64(found)] = row
            before = shared[row]
            shared[row] = max(before, 1) + 1
            found += before == 0
    return found


@kernel
def _most_promising(rows: Array, shared: Array, sizes: Array, size: int, count: int) -> Array:
    """Grade rows by their estimated distance and return the best `count`. Clear `shared` for the next query."""
    grades, per_grade = np.zeros(len(rows), np.uint32), np.zeros(_GRADES + 1, np.int32)
    for at in range(len(rows)):
        row = np.uint32(rows[at])
        saved = _SAVED_ANYWAY + _SAVED_PER_BYTE * min(size, sizes[row]) + _SAVED_PER_GRAM * shared[row]
        grades[at] = _GRADES * saved / (saved + max(size, sizes[row]))
        per_grade[grades[at]] += 1
        shared[row] = 0
    cut, room = _GRADES, count
    while per_grade[cut] < room:
        room -= per_grade[cut]
        cut -= 1
    best, kept = np.zeros(count, np.int64), 0
    for at in range(len(rows)):
        if grades[at] > cut or (grades[at] == cut and room):
            room -= grades[at] == cut
            best[kept] = rows[at]
            kept += 1
    return best
