"""The symbols that zlib would write for one head followed by each of many texts.

zlib's choice at a position depends only on the best match there and at the next position. That match lies within the
head or within the text, which is known beforehand; or it leads from the text into the head, which the automaton finds;
or one of its ends crosses the seam between the two, which is rare.

Hot loops index with `uint`, which spares numba's check for negative indices, and they avoid branches.
"""

from typing import NamedTuple

import numpy as np

from textkin.compression.deflate import format
from textkin.compression.deflate.automaton import Automaton
from textkin.compression.deflate.format import LENGTH_SHIFT, LOW_BITS, MAX_MATCH, MIN_MATCH, Tallies
from textkin.kernels import Array, inline_kernel, kernel

uint = np.uint64

_LANES = 4
STRIDE = 32
"""Vector loops run on to a multiple of this, past the end of a text, which is faster than stopping exactly."""

_SYMBOL_OF_CHOICE = np.concatenate([np.arange(256, dtype=np.uint16), format.LENGTH_SYMBOL])


class Texts(NamedTuple):
    """Texts and their own matches. Both arrays have MAX_BYTES to spare before any text and STRIDE after."""

    data: Array
    matches: Array
    starts: Array
    lengths: Array


@kernel
def tally_pairs(
    head: Array, head_matches: Array, automaton: Automaton, texts: Texts, rows: Array, alphabet: Array, out: Tallies
) -> None:
    """Tally `head` followed by each text in `rows`, which rise in length. `alphabet` lists every byte that may occur."""
    seam, longest = len(head), texts.lengths[rows[-1]]
    room = seam + longest + 2 * STRIDE
    pair = np.zeros(room, np.uint8)
    best = np.zeros(room, np.int32)
    choices, taken = np.zeros(room, np.int32), np.zeros(room, np.uint16)
    echoes = np.zeros(room // 8, np.uint64)
    into_head = np.zeros((_LANES, longest + STRIDE), np.int32)
    head_counts, counts = np.zeros(format.SYMBOLS, np.uint16), np.zeros(format.SYMBOLS, np.uint16)

    _copy(head, pair, seam)
    _copy(head_matches, best, seam)
    _choose(pair, best, 0, seam, choices)
    resume = _count(best, choices, 0, _settled_end(head_matches), taken, head_counts)
    head_counts[format.END_OF_BLOCK] = 1

    for first in range(0, len(rows), _LANES):
        group = rows[first : first + _LANES]
        span = _match_into_head(automaton, texts, group, into_head)
        for lane in range(len(group)):
            start, length = texts.starts[group[lane]], texts.lengths[group[lane]]
            end = seam + length
            _copy(texts.data[start:], pair[seam:], _rounded(length))
            _copy(head_matches[resume:], best[resume:], seam - resume)
            _merge(texts.matches[start:], into_head[lane, span - length :], seam, best[seam:], length)
            best[end] = 0
            if seam:
                _match_across_seam(pair, seam, end, echoes, best)
            _choose(pair, best, resume, end, choices)
            _copy(head_counts, counts, format.SYMBOLS)
            _count(best, choices, resume, end, taken, counts)
            _record(counts, alphabet, end, out, first + lane)


@inline_kernel
def _rounded(length: int) -> int:
    return (length + STRIDE - 1) & -STRIDE


@kernel
def _copy(source: Array, target: Array, count: int) -> None:
    for index in range(count):
        target[index] = source[index]


@kernel
def _settled_end(head_matches: Array) -> int:
    """Where the choices that no following text can change end: one short of the first match that may grow."""
    seam = len(head_matches)
    position = max(seam - MAX_MATCH, 0)
    while position <= seam - MIN_MATCH and position + (head_matches[position] >> LENGTH_SHIFT) < seam:
        position += 1
    return position - 1


@kernel
def _match_into_head(automaton: Automaton, texts: Texts, group: Array, found: Array) -> int:
    """Run the automaton back from the ends of four texts in step, as each look-up waits for the one before.

    Shorter texts run on into whatever precedes them. Each row of `found` ends at the length returned.
    """
    last = len(group) - 1
    span = texts.lengths[group[last]]
    a = _last_bytes(texts, group[0], span)
    b = _last_bytes(texts, group[min(1, last)], span)
    c = _last_bytes(texts, group[min(2, last)], span)
    d = _last_bytes(texts, group[last], span)
    at_a = at_b = at_c = at_d = (0, 0)
    for position in range(span - 1, -1, -1):
        here = uint(position)
        at_a, found[0, here] = _advance(automaton, at_a, a[here])
        at_b, found[1, here] = _advance(automaton, at_b, b[here])
        at_c, found[2, here] = _advance(automaton, at_c, c[here])
        at_d, found[3, here] = _advance(automaton, at_d, d[here])
    return int(span)


@inline_kernel
def _last_bytes(texts: Texts, row: int, count: int) -> Array:
    return texts.data[texts.starts[row] + texts.lengths[row] - count :]


@inline_kernel
def _advance(automaton: Automaton, at: tuple[int, int], byte: int) -> tuple[tuple[int, int], int]:
    state, length = at
    move = automaton.moves[uint(state), automaton.columns[byte]]
    state, length = move & LOW_BITS, min(length + 1, move >> LENGTH_SHIFT)
    return (state, length), length << LENGTH_SHIFT | automaton.sources[uint(state)]


@kernel
def _merge(own: Array, into_head: Array, seam: int, best: Array, length: int) -> None:
    for position in range(_rounded(length)):
        best[position] = np.maximum(np.int32(own[position] + seam), into_head[position])


@kernel
def _match_across_seam(pair: Array, seam: int, end: int, echoes: Array, best: Array) -> None:
    """Offer the matches that cross the seam or start on it. Each repeats three of the five bytes around the seam."""
    before2, before1 = pair[max(seam - 2, 0)], pair[seam - 1]
    first, after1, after2 = pair[seam], pair[seam + 1], pair[seam + 2]
    flags = echoes.view(np.uint8)
    for at in range(_rounded(end)):
        left, right = pair[at + 1] == before1, pair[at + 3] == after1
        three = (left & (pair[at] == before2)) | (left & right) | (right & (pair[at + 4] == after2))
        flags[at] = three & (pair[at + 2] == first)
    flags[max(seam - 2, 0)] &= seam < 2
    for word in range((end + 7) // 8):
        if echoes[word]:
            for echo in range(8 * word + 2, min(8 * word + 10, end)):
                if flags[echo - 2]:
                    _offer(pair, min(echo, seam), max(echo, seam), end, best)


@inline_kernel
def _offer(pair: Array, source: int, target: int, end: int, best: Array) -> None:
    """Offer the match of `target` with `source`, and each that starts earlier and runs through the two."""
    length = 0
    while length < min(MAX_MATCH, end - target) and pair[source + length] == pair[target + length]:
        length += 1
    for back in range(min(MAX_MATCH, source)):
        if back and pair[source - back] != pair[target - back]:
            break
        match = min(length + back, MAX_MATCH) << LENGTH_SHIFT | source - back
        best[target - back] = max(best[target - back], match)


@kernel
def _choose(pair: Array, best: Array, start: int, end: int, choices: Array) -> None:
    """Decide what zlib would write at each position: the match, unless the next position has a longer one.

    A choice is `bytes covered << LENGTH_SHIFT | the byte, or 256 + the match's length`.
    """
    literals, matches, following, choices = pair[start:], best[start:], best[start + 1 :], choices[start:]
    for at in range(_rounded(end - start)):
        match = matches[at]
        length, distance = np.int32(match >> LENGTH_SHIFT), np.int32(start + at - (match & LOW_BITS))
        needed = np.maximum(np.int32(MIN_MATCH + (distance > format.FAR)), np.int32(following[at] >> LENGTH_SHIFT))
        as_match, as_literal = (
            np.int32(length << LENGTH_SHIFT | 256 + length),
            np.int32(1 << LENGTH_SHIFT | literals[at]),
        )
        choices[at] = np.maximum(np.int32(as_match & -np.int32(length >= needed)), as_literal)


@kernel
def _count(best: Array, choices: Array, start: int, end: int, taken: Array, counts: Array) -> int:
    """Follow the choices from `start` until `end` is reached or passed, and return that position."""
    position, matches = start, 0
    while position < end:
        choice = choices[uint(position)]
        counts[_SYMBOL_OF_CHOICE[uint(choice & LOW_BITS)]] += 1
        taken[uint(matches)] = position
        matches += choice >= 2 << LENGTH_SHIFT
        position += choice >> LENGTH_SHIFT
    for match in range(matches):
        at = taken[match]
        counts[format.DISTANCE_SYMBOL[uint(at - (best[at] & LOW_BITS))]] += 1
    return position


@kernel
def _record(counts: Array, alphabet: Array, size: int, out: Tallies, row: int) -> None:
    """Write the symbols in use, and the sums that do not depend on the Huffman codes."""
    symbols, used, totals = out.symbols[row], out.counts[row], out.totals[row]
    middle = 0
    for symbol in alphabet:
        middle = _keep(symbol, counts, symbols, used, middle)
    for symbol in range(format.END_OF_BLOCK, format.FIRST_DISTANCE):
        middle = _keep(symbol, counts, symbols, used, middle)
    end = middle
    for symbol in range(format.FIRST_DISTANCE, format.SYMBOLS):
        end = _keep(symbol, counts, symbols, used, end)
    while end < middle + 2:  # zlib gives a tree at least two codes
        last = symbols[middle] if end > middle else format.FIRST_DISTANCE - 1
        if last < format.FIRST_DISTANCE + 2:
            symbols[end], used[end] = last + 1, 0
        else:
            symbols[end], used[end] = last, used[middle]
            symbols[middle], used[middle] = format.FIRST_DISTANCE, 0
        end += 1

    occurrences = extra = fixed = np.int32(0)
    for symbol in range(format.SYMBOLS):
        fixed = np.int32(fixed + counts[symbol] * format.FIXED_CODE_BITS[symbol])
    for symbol in range(format.FIRST_DISTANCE):
        occurrences = np.int32(occurrences + counts[symbol])
    for symbol in range(format.FIRST_LENGTH, format.SYMBOLS):
        extra = np.int32(extra + counts[symbol] * format.EXTRA_BITS[symbol])
    totals[format.FIRST_TREE_END], totals[format.SECOND_TREE_END] = middle, end
    totals[format.OCCURRENCES], totals[format.EXTRA], totals[format.RAW_BYTES] = occurrences, extra, size
    totals[format.FIXED_BYTES] = (format.BLOCK_TYPE_BITS + fixed + extra + 7) // 8
    totals[format.GAPS] = _gaps(symbols[:middle], 0) + _gaps(symbols[middle:end], format.FIRST_DISTANCE)


@inline_kernel
def _keep(symbol: int, counts: Array, symbols: Array, used: Array, kept: int) -> int:
    count = counts[symbol]
    symbols[uint(kept)], used[uint(kept)] = symbol, count
    return kept + int(count > 0)


@inline_kernel
def _gaps(symbols: Array, expected: int) -> int:
    tokens = 0
    for symbol in symbols:
        tokens += format.GAP_TOKENS[uint(symbol - expected)]
        expected = symbol + 1
    return tokens
