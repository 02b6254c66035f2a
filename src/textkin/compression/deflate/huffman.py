"""The exact size of a block, from its symbol counts.

Which of two equally frequent symbols gets the longer code changes the header's size. zlib leaves that to the order in
its binary heap, so the heap here makes the same moves.
"""

import numpy as np

from textkin.compression.deflate import format
from textkin.compression.deflate.format import Tallies
from textkin.kernels import Array, inline_kernel, kernel

uint = np.uint64

# A heap entry is `weight << _WEIGHT_SHIFT | height << _NODE_BITS | node`. The node takes no part in comparisons.
_NODE_BITS = 10
_NODE = (1 << _NODE_BITS) - 1
_WEIGHT_SHIFT = 16
_RANK_HEIGHT = (1 << _WEIGHT_SHIFT) - 1 - _NODE
_PAST_THE_END = np.iinfo(np.int32).max
_MAX_NODES = 2 * format.SYMBOLS


@kernel
def block_sizes(tallies: Tallies, sizes: Array) -> None:
    """Fill `sizes` with the bytes that each tallied block takes."""
    heap, popped = np.zeros(_MAX_NODES, np.int32), np.zeros(_MAX_NODES, np.int32)
    lengths = np.zeros(_MAX_NODES, np.int32)
    tokens = np.zeros(format.TOKENS, np.uint16)
    for row in range(len(sizes)):
        totals = tallies.totals[row]
        first, middle, end = totals[format.START], totals[format.FIRST_TREE_END], totals[format.SECOND_TREE_END]
        for token in range(format.TOKENS):
            tokens[token] = 0
        gaps = totals[format.GAPS]
        tokens[0], tokens[format.FEW_ZEROS], tokens[format.MANY_ZEROS] = gaps & 0xFFFF, gaps >> 16 & 0xFFFF, gaps >> 32
        bits = format.BLOCK_TYPE_BITS + format.TREE_SIZE_BITS + totals[format.EXTRA]
        for start, stop in ((first, middle), (middle, end)):
            bits += _code(tallies.counts[start:stop], format.MAX_CODE_BITS, heap, popped, lengths)
            _count_tokens(tallies.symbols[start:stop], lengths, tokens)
        bits += _header_bits(tokens, heap, popped, lengths)
        coded, raw = min((bits + 7) // 8, totals[format.FIXED_BYTES]), totals[format.RAW_BYTES]
        # zlib leaves the byte that holds the block's type out of this comparison.
        sizes[row] = raw + format.STORED_OVERHEAD if raw + format.STORED_OVERHEAD - 1 <= coded else coded


@kernel
def _code(counts: Array, limit: int, heap: Array, popped: Array, lengths: Array) -> int:
    """Set `lengths` to those of zlib's code for `counts`, none above `limit`, and return the bits that they take."""
    leaves = size = len(counts)
    for leaf in range(leaves):
        heap[leaf + 1] = max(counts[leaf], 1) << _WEIGHT_SHIFT | leaf
    heap[size + 1] = _PAST_THE_END
    for place in range(size // 2, 0, -1):
        _sift_down(heap, size, place, heap[place])
    for merge in range(leaves - 1):
        lighter, last = heap[1], heap[size]
        heap[size] = _PAST_THE_END
        size -= 1
        _sift_down(heap, size, 1, last)
        heavier = heap[1]
        popped[2 * merge], popped[2 * merge + 1] = lighter & _NODE, heavier & _NODE
        weight = (lighter >> _WEIGHT_SHIFT) + (heavier >> _WEIGHT_SHIFT)
        height = max(lighter & _RANK_HEIGHT, heavier & _RANK_HEIGHT) + (1 << _NODE_BITS)
        _sift_down(heap, size, 1, weight << _WEIGHT_SHIFT | height | leaves + merge)

    lengths[2 * leaves - 2] = too_deep = 0
    for merge in range(leaves - 2, -1, -1):
        depth = lengths[uint(leaves + merge)] + 1
        too_deep += depth > limit
        lengths[uint(popped[2 * merge])] = lengths[uint(popped[2 * merge + 1])] = min(depth, limit)
    if too_deep:
        _repair(leaves, limit, too_deep, popped, lengths, heap)
    bits = 0
    for leaf in range(leaves):
        bits += counts[leaf] * lengths[leaf]
    return bits


@inline_kernel
def _sift_down(heap: Array, size: int, place: int, entry: int) -> None:
    """Sink `entry` from `place`. It stops above its equal, and of two equal children the right one rises."""
    while 2 * place <= size:
        child = 2 * place
        child += heap[uint(child + 1)] <= heap[uint(child)] | _NODE
        if entry <= heap[uint(child)] | _NODE:
            break
        heap[uint(place)] = heap[uint(child)]
        place = child
    heap[uint(place)] = entry


@kernel
def _repair(leaves: int, limit: int, too_deep: int, popped: Array, lengths: Array, per_length: Array) -> None:
    """Make a code valid after `too_deep` pairs of nodes were cut to `limit`, by lengthening the next longest codes."""
    for length in range(limit + 1):
        per_length[length] = 0
    for leaf in range(leaves):
        per_length[lengths[leaf]] += 1
    for _ in range(too_deep):
        length = limit - 1
        while not per_length[length]:
            length -= 1
        per_length[length] -= 1
        per_length[length + 1] += 2
        per_length[limit] -= 1
    length = limit
    for node in popped[: 2 * leaves - 2]:
        if node < leaves:
            while not per_length[length]:
                length -= 1
            lengths[node] = length
            per_length[length] -= 1


@kernel
def _count_tokens(symbols: Array, lengths: Array, tokens: Array) -> None:
    """Add the tokens for one tree's lengths. After the first of a run, every three to six become one REPEAT."""
    repeats = 0
    for at in range(len(symbols)):
        before, length = uint(max(at - 1, 0)), lengths[at]
        continues = (symbols[at] == symbols[before] + 1) & (length == lengths[before])
        repeats = (repeats % 6 + 1) * continues
        tokens[uint(length)] += repeats < 3
        if repeats == 3:
            tokens[uint(length)] -= 2
            tokens[format.REPEAT] += 1


@kernel
def _header_bits(tokens: Array, heap: Array, popped: Array, lengths: Array) -> int:
    """The bits of the tokens, and of the list of their own code's lengths. `tokens` is used up."""
    listed = format.TOKENS
    while not tokens[format.TOKEN_ORDER[listed - 1]]:
        listed -= 1
    bits, kinds = format.BITS_PER_LISTED_TOKEN * listed, 0
    for token in range(format.TOKENS):
        count = tokens[token]
        bits += count * format.TOKEN_EXTRA_BITS[token]
        tokens[uint(kinds)] = count
        kinds += count > 0
    return bits + _code(tokens[:kinds], format.MAX_TOKEN_BITS, heap, popped, lengths)
