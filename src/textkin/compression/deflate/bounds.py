"""A lower bound on the size of a block, within a few bytes of the truth at a fraction of its cost.

Every Huffman code for the same counts takes the same bits, so the body needs no heap. Only the header depends on how
zlib breaks ties, and ties leave little open: nodes of equal weight and height hold the same weights at the same depths
below them, so each level of the tree has the same lightest and heaviest node whichever is taken first. A symbol's count
thus settles its code length, or leaves two adjacent ones. The header takes at least the entropy of its tokens, with
every open choice made in its favour.

A symbol's *slot* is `2 * length - 1` if its length is settled, and `2 * length` if it may also be one more.
"""

from typing import Any

import numpy as np

from textkin.compression.deflate import format
from textkin.compression.deflate.format import MAX_CODE_BITS, Tallies
from textkin.kernels import Array, borrowing_kernel, inline_kernel, kernel

uint = np.uint64

_SLOTS = 2 * MAX_CODE_BITS + 2
_LENGTHS_OF_SLOT = np.array([1 << (slot + 1) // 2 | 1 << slot // 2 + 1 for slot in range(_SLOTS)], np.int32)
_N_LOG_N = np.arange(format.SYMBOLS + 1) * np.log2(np.arange(format.SYMBOLS + 1).clip(1))
_ROUNDING = 1e-6
_SMALL = 40  # counts below this are sorted by counting
_NONE_LEFT = 1 << 20
_STRIDE = 16
_ROOM = 2 * format.SYMBOLS

# Each merge waits for the one before, so the trees of two blocks are built in step. A block's workspace is one array,
# in these parts, which leaves the registers free. The last three are by merge: its weight, its lighter child's, and
# the merged nodes used up before it.
_LEAVES, _MERGED, _LIGHTER, _MERGED_BEFORE = (uint(part * _ROOM) for part in range(4))
_ONE = uint(1)

# A block's sums over its two trees: the symbols in each slot, then these.
_BODY_BITS, _REPEATED, _DEEPEST, _SUMS = range(_SLOTS, _SLOTS + 4)


@kernel
def block_bounds(tallies: Tallies, bounds: Array) -> None:
    """Fill `bounds` with a number of bytes that each tallied block takes at least."""
    work, starts = np.zeros((2, 4 * _ROOM), np.uint32), np.zeros(_SMALL + 1, np.uint32)
    _bound_each(tallies, bounds, work, starts, np.zeros(_ROOM, np.uint16), np.zeros((2, _SUMS), np.int32))


@borrowing_kernel
def _bound_each(tallies: Tallies, bounds: Array, work: Array, starts: Array, slots: Array, sums: Array) -> None:
    for first in range(0, len(bounds), 2):
        rows = (first, min(first + 1, len(bounds) - 1))
        for lane in range(2):
            for slot in range(_SUMS):
                sums[lane, slot] = 0
        for tree in (format.START, format.FIRST_TREE_END):
            most = 0
            for lane in range(2):
                start, stop = tallies.totals[rows[lane], tree], tallies.totals[rows[lane], tree + 1]
                _sort(tallies.counts[start:stop], starts, work[lane])
                most = max(most, stop - start)
            _merge_both(most, work[0], work[1])
            for lane in range(2):
                start, stop = tallies.totals[rows[lane], tree], tallies.totals[rows[lane], tree + 1]
                sums[lane, _BODY_BITS] += _body_bits(stop - start, work[lane])
                depth = _find_slots(tallies.counts[start:], stop - start, work[lane], slots)
                if depth <= MAX_CODE_BITS:  # zlib reshapes a deeper tree, whose tokens are then left out
                    sums[lane, _REPEATED] += _count_slots(tallies.symbols[start:stop], slots, sums[lane])
                    sums[lane, _DEEPEST] = max(sums[lane, _DEEPEST], depth)
        for lane in range(2):
            totals, own = tallies.totals[rows[lane]], sums[lane]
            bits = format.BLOCK_TYPE_BITS + format.TREE_SIZE_BITS + totals[format.EXTRA] + own[_BODY_BITS]
            bits += _header_bits(own, own[_DEEPEST], own[_REPEATED], totals[format.GAPS])
            stored = totals[format.RAW_BYTES] + format.STORED_OVERHEAD
            bounds[rows[lane]] = min((bits + 7) // 8, totals[format.FIXED_BYTES], stored)


@borrowing_kernel
def _sort(counts: Array, starts: Array, leaves: Array) -> None:
    """Sort `counts` into `leaves`: the small ones by counting, the few others by insertion."""
    for count in range(_SMALL + 1):
        starts[count] = 0
    for count in counts:
        starts[min(count, uint(_SMALL))] += 1
    total = 0
    for count in range(_SMALL + 1):
        starts[count], total = total, total + starts[count]
    first_large = starts[_SMALL]
    for count in counts:
        bucket = min(count, uint(_SMALL))
        place = starts[bucket]
        starts[bucket], leaves[place] = place + 1, count
    for unsorted in range(first_large + 1, len(counts)):
        place, count = unsorted, leaves[unsorted]
        while place > first_large and leaves[uint(place - 1)] > count:
            leaves[uint(place)] = leaves[uint(place - 1)]
            place -= 1
        leaves[uint(place)] = count
    leaves[len(counts)] = leaves[len(counts) + 1] = _NONE_LEFT


@borrowing_kernel
def _merge_both(most: int, one: Array, other: Array) -> None:
    """Build two Huffman trees of up to `most` leaves. The smaller runs on past its root, to no effect."""
    for merge in range(uint(_rounded(most + 1))):
        one[_MERGED + merge] = other[_MERGED + merge] = _NONE_LEFT
    used_in_one = used_in_other = uint(0)
    for merge in range(uint(most - 1)):
        used_in_one = _merge(one, merge, used_in_one)
        used_in_other = _merge(other, merge, used_in_other)


@inline_kernel
def _merge(work: Array, merge: Any, node: Any) -> Any:
    """Join the two lightest of two sorted queues, leaves first among equals. `node` heads the queue of merged nodes."""
    leaf = merge + merge - node
    leaf1, leaf2 = work[_LEAVES + leaf], work[_LEAVES + leaf + _ONE]
    node1, node2 = work[_MERGED + node], work[_MERGED + node + _ONE]
    work[_MERGED + merge] = min(leaf1 + leaf2, node1 + node2, leaf1 + node1)
    work[_LIGHTER + merge], work[_MERGED_BEFORE + merge] = min(leaf1, node1), node
    return node + uint(node2 < leaf1) + uint(node1 < leaf2)


@inline_kernel
def _body_bits(size: int, work: Array) -> int:
    bits = 0
    for merge in range(uint(size - 1)):
        bits += work[_MERGED + merge]
    return bits


@inline_kernel
def _rounded(count: int) -> int:
    return (count + _STRIDE - 1) & -_STRIDE


@borrowing_kernel
def _find_slots(counts: Array, size: int, work: Array, slots: Array) -> int:
    """Place each count among the weights of the tree's levels, and return the tree's depth."""
    for at in range(_rounded(size)):
        slots[at] = 0
    depth, end = 0, size - 1
    first = end - 1
    while end:  # the merges from `first` to `end` make the next level
        last = uint(end - 1)
        lightest, heaviest = (
            np.uint16(work[_LIGHTER + uint(first)]),
            np.uint16(work[_MERGED + last] - work[_LIGHTER + last]),
        )
        for at in range(_rounded(size)):
            slots[at] += (counts[at] < lightest) + (counts[at] <= heaviest)
        depth += 1
        first, end = work[_MERGED_BEFORE + uint(first)], first
    return depth


@borrowing_kernel
def _count_slots(symbols: Array, slots: Array, per_slot: Array) -> int:
    """Count the symbols that have a token of their own, and return how many others a REPEAT might stand for."""
    repeated = counted_from = 0
    one_back = two_back = three_back = 0  # the lengths that a run of that many symbols, ending just before, may have
    expected = 0
    for at in range(len(symbols)):
        per_slot[slots[at]] += 1
        lengths = _LENGTHS_OF_SLOT[slots[at]]
        joining = lengths * (symbols[at] == expected)
        if joining & three_back:
            for covered in range(max(at - 2, counted_from), at + 1):
                per_slot[slots[uint(covered)]] -= 1
                repeated += 1
            counted_from = at + 1
        one_back, two_back, three_back = lengths, joining & one_back, joining & two_back
        expected = symbols[at] + 1
    return repeated


@inline_kernel
def _header_bits(per_slot: Array, deepest: int, repeated: int, gaps: int) -> int:
    zeros, few, many = gaps & 0xFFFF, gaps >> 16 & 0xFFFF, gaps >> 32
    tokens = zeros + few + many
    # Entropy is concave, so it is least when the symbols of an open slot all go the same way. `kept` and `passed` are
    # the greatest sums of n log n so far, if the last open slot stays at its length and if it moves on to the next.
    kept = passed = _N_LOG_N[zeros] + _N_LOG_N[few] + _N_LOG_N[many]
    arriving, shortest = 0, MAX_CODE_BITS
    for length in range(1, deepest + 1):
        settled, undecided = per_slot[2 * length - 1], per_slot[2 * length]
        kept, passed = (
            max(kept + _N_LOG_N[uint(settled + undecided)], passed + _N_LOG_N[uint(settled + undecided + arriving)]),
            max(kept + _N_LOG_N[uint(settled)], passed + _N_LOG_N[uint(settled + arriving)]),
        )
        shortest = min(shortest, length if settled + arriving else MAX_CODE_BITS)
        tokens += settled + undecided
        arriving = undecided
    entropy = _N_LOG_N[tokens] - kept
    # The list of tokens runs at least to the shortest length, and of 30 distance codes one has at most 4 bits.
    listed = format.TOKENS + 1 - 2 * min(shortest, 4)
    extra = few * format.TOKEN_EXTRA_BITS[format.FEW_ZEROS] + many * format.TOKEN_EXTRA_BITS[format.MANY_ZEROS]
    # A REPEAT takes at least three bits, for at most six symbols.
    return int(np.ceil(entropy + repeated / 2 - _ROUNDING) + extra + format.BITS_PER_LISTED_TOKEN * listed)
