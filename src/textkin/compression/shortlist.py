"""An index of byte grams that guesses which examples compress best with a query.

A match saves bytes in proportion to the grams that it spans, so shared grams estimate the distance. A query reads the
lists of its rarest grams up to a fixed budget, which keeps its cost from growing with the examples.
"""

from collections.abc import Callable, Sequence

import numpy as np

from textkin.compression.stored import encode, join
from textkin.kernels import Array, Ints, inline_kernel, kernel

_GRAM_BYTES = 5
_MAX_BUCKET_BITS = 24
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_BUDGET = 30_000  # entries of the index that a query may read; more for a long one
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
            buckets = np.unique(_buckets(np.frombuffer(bytearray(data), np.uint8), self.bits))
            rarest_first = buckets[(self.starts[buckets + 1] - self.starts[buckets]).argsort(kind="stable")]
            budget = max(_BUDGET, _BUDGET_PER_BYTE * len(data))
            found = _count_shared(rarest_first, self.starts, self.postings, budget, alike, shared, touched)
            scores = _estimate(touched[:found], shared, self.sizes, size)
            return touched[scores.argpartition(count - 1)[:count]].astype(np.int64)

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
def _count_shared(
    buckets: Array, starts: Array, postings: Array, budget: int, always: Array, shared: Array, touched: Array
) -> int:
    """List in `touched` the rows met, and return their number. `shared` gets 1 + the grams that each shares."""
    found = 0
    for row in always:
        touched[found], shared[row] = row, 1
        found += 1
    for bucket in buckets:
        rows = postings[starts[bucket] : starts[bucket + 1]][:budget]
        budget -= len(rows)
        for at in range(len(rows)):
            row = np.uint32(rows[at])
            touched[np.uint64(found)] = row
            is_new = shared[row] == 0
            shared[row] += 1 + is_new
            found += is_new
    return found


@kernel
def _estimate(rows: Array, shared: Array, sizes: Array, size: int) -> Array:
    """Estimate each row's distance, less 1, and clear its count for the next query."""
    scores = np.empty(len(rows), np.float32)
    for at in range(len(rows)):
        row = np.uint32(rows[at])
        saved = _SAVED_ANYWAY + _SAVED_PER_BYTE * min(size, sizes[row]) + _SAVED_PER_GRAM * shared[row]
        scores[at] = -saved / max(size, sizes[row], 1)
        shared[row] = 0
    return scores
