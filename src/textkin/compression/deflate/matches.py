"""The best match that each position of a text has within that text. It is found once and serves every pair."""

import numpy as np

from textkin.compression.deflate.format import LENGTH_SHIFT, MAX_BYTES, MAX_CHAIN, MAX_MATCH, MIN_MATCH
from textkin.kernels import Array, inline_kernel, kernel

_BUCKETS = 1 << 15


@kernel
def find_matches(data: Array, offsets: Array, matches: Array, crowding: Array) -> None:
    """Fill in each text's `matches`, and its `crowding`: the longest chain that zlib's hash table would hold.

    A text that is too long or too crowded to reproduce gets a crowding above MAX_CHAIN, and no matches.
    """
    latest = np.zeros(_BUCKETS, np.uint16)
    earlier = np.empty(MAX_BYTES, np.uint16)
    depth = np.zeros(MAX_BYTES, np.uint16)
    for row in range(len(offsets) - 1):
        text = data[offsets[row] : offsets[row + 1]]
        crowding[row] = MAX_CHAIN + 1 if len(text) > MAX_BYTES else _link_chains(text, latest, earlier, depth)
        if crowding[row] <= MAX_CHAIN:
            found = matches[offsets[row] : offsets[row + 1]]
            for position in range(1, len(text) - MIN_MATCH + 1):
                found[position] = _best_match(text, position, earlier)


@inline_kernel
def _bucket(text: Array, position: int) -> int:
    return int((text[position] << 10 ^ text[position + 1] << 5 ^ text[position + 2]) & (_BUCKETS - 1))


@kernel
def _link_chains(text: Array, latest: Array, earlier: Array, depth: Array) -> int:
    """Link each position to the last one in its bucket. Position 0 ends a chain, so zlib never matches it."""
    deepest = 0
    for position in range(1, len(text) - MIN_MATCH + 1):
        bucket = _bucket(text, position)
        earlier[position] = latest[bucket]
        depth[position] = depth[latest[bucket]] + 1
        deepest = max(deepest, depth[position])
        latest[bucket] = position
    for position in range(1, len(text) - MIN_MATCH + 1):
        latest[_bucket(text, position)] = 0
    return deepest


@inline_kernel
def _best_match(text: Array, position: int, earlier: Array) -> int:
    limit = min(MAX_MATCH, len(text) - position)
    best, longest = 0, MIN_MATCH - 1
    source = earlier[position]
    while source and longest < limit:
        if text[source + longest] == text[position + longest]:
            length = 0
            while length < limit and text[source + length] == text[position + length]:
                length += 1
            if length > longest:
                best, longest = length << LENGTH_SHIFT | source, length
        source = earlier[source]
    return best
