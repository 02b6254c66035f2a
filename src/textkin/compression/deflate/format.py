"""Facts about deflate (RFC 1951) and about zlib's settings at level 9.

Kernels freeze these values when they are compiled, and numba's cache does not notice an edit here.
"""

from typing import NamedTuple

import numpy as np

from textkin.kernels import Array

MIN_MATCH = 3
MAX_MATCH = 258
FAR = 4096  # zlib drops a match of the minimum length from further back than this

# Within these limits zlib writes one block and always finds the longest match, the nearest among equals.
MAX_BYTES = 32_506
MAX_SYMBOLS = 16_383
MAX_CHAIN = 1024

# A match is one int32, `length << LENGTH_SHIFT | source position`, so the greater of two is the one that zlib takes.
LENGTH_SHIFT = 16
LOW_BITS = (1 << LENGTH_SHIFT) - 1

# The symbols of both Huffman trees are numbered in one range: bytes, the end mark, lengths, then distances.
END_OF_BLOCK = 256
FIRST_LENGTH = 257
FIRST_DISTANCE = 286
SYMBOLS = 316
MAX_CODE_BITS = 15

_LENGTH_EXTRA = [max(0, code // 4 - 1) for code in range(28)]
_DISTANCE_EXTRA = [max(0, code // 2 - 1) for code in range(30)]
EXTRA_BITS = np.array([0] * FIRST_LENGTH + [*_LENGTH_EXTRA, 0, *_DISTANCE_EXTRA], np.uint8)
FIXED_CODE_BITS = np.repeat(np.array([8, 9, 7, 8, 5], np.uint8), [144, 112, 24, 6, 30])


def _symbol_table(first_value: int, first_symbol: int, extra_bits: list[int]) -> Array:
    symbols = np.repeat(first_symbol + np.arange(len(extra_bits)), 1 << np.array(extra_bits))
    return np.pad(symbols, (first_value, 0)).astype(np.uint16)


LENGTH_SYMBOL = _symbol_table(MIN_MATCH, FIRST_LENGTH, _LENGTH_EXTRA)
LENGTH_SYMBOL[MAX_MATCH] = FIRST_DISTANCE - 1
DISTANCE_SYMBOL = _symbol_table(1, FIRST_DISTANCE, _DISTANCE_EXTRA)

# A block's header lists every symbol's code length, as tokens: the lengths 0 to 15, and three kinds of run.
REPEAT, FEW_ZEROS, MANY_ZEROS = 16, 17, 18
TOKENS = 19
TOKEN_EXTRA_BITS = np.array([0] * REPEAT + [2, 3, 7], np.uint8)
TOKEN_ORDER = np.array([16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15], np.uint8)
MAX_TOKEN_BITS = 7
BLOCK_TYPE_BITS = 3
TREE_SIZE_BITS = 14
BITS_PER_LISTED_TOKEN = 3
STORED_OVERHEAD = 5


def _gap_tokens(gap: int) -> int:
    many, rest = divmod(gap, 138)
    return (rest if rest < 3 else 0) | (3 <= rest <= 10) << 16 | (many + (rest > 10)) << 32


GAP_TOKENS = np.array([_gap_tokens(gap) for gap in range(FIRST_DISTANCE)], np.int64)
"""How a run of unused symbols is written: the counts of 0, FEW_ZEROS and MANY_ZEROS, packed to add at once."""


class Tallies(NamedTuple):
    """All that decides the sizes of some blocks."""

    symbols: Array
    """The symbols in use, in rising order, for one block after another."""
    counts: Array
    """How often each of them occurs."""
    totals: Array
    """A row for each block, with the columns named below."""


START, FIRST_TREE_END, SECOND_TREE_END, OCCURRENCES, EXTRA, FIXED_BYTES, RAW_BYTES, GAPS = range(8)
TOTALS = 8
