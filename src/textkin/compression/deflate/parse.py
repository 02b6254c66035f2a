"""The symbols that zlib would write for one head followed by each of many texts.

zlib's choice at a position depends only on the best match there and at the next position. That match lies within the
head or within the text, which is known beforehand; or it leads from the text into the head, which the automaton finds;
or one of its ends crosses the seam between the two, which is rare.

Hot loops index with `uint`, which spares numba's check for negative indices, and they avoid branches.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from textkin.compression.deflate import format
from textkin.compression.deflate.automaton import Automaton
from textkin.compression.deflate.format import LENGTH_SHIFT, LOW_BITS, MAX_MATCH, MIN_MATCH, Tallies
from textkin.kernels import Array, borrowing_kernel, inline_kernel, kernel
from textkin.simd import prefetch

uint, i32 = np.uint64, np.int32

_LANES = 4
_LANE_ROOM = format.MAX_BYTES + 1000  # fixed, so that one register reaches every lane; no multiple of the page size
STRIDE = 32
"""Vector loops run on to a multiple of this, past the end of a text, which is faster than stopping exactly."""

_POSITIONS = np.arange(format.MAX_BYTES + STRIDE, dtype=np.uint16)
_SYMBOL_ROOM = 320  # whole words of flags, and a spare count for _NOTHING
_LENGTH_SYMBOLS = format.FIRST_DISTANCE - format.END_OF_BLOCK
_GATHER = uint(0x0102040810204080)  # multiplying by it moves the low bit of each byte into the top byte

# Bytes, match lengths and distances are numbered in one range of values, so that one table gives their symbols.
_LENGTHS = 256
_DISTANCES = _LENGTHS + len(format.LENGTH_SYMBOL)
_NOTHING = _LENGTHS  # no match has the length 0
_SYMBOL_OF_VALUE = np.concatenate([np.arange(256, dtype=np.uint16), format.LENGTH_SYMBOL, format.DISTANCE_SYMBOL])
_SYMBOL_OF_VALUE[_NOTHING] = format.SYMBOLS

# What one occurrence of a symbol adds to three sums at once: the bits of the fixed code, extra bits, and occurrences.
_SUM_BITS = 20
_SUM = (1 << _SUM_BITS) - 1
_SUMMANDS = (1 << _SUM_BITS * np.arange(3)) @ np.array(
    [format.FIXED_CODE_BITS, format.EXTRA_BITS, np.arange(format.SYMBOLS) < format.FIRST_DISTANCE]
)


class Texts(NamedTuple):
    """Texts and their own matches. `data` and `matches` have STRIDE to spare after any text."""

    data: Array
    matches: Array
    starts: Array
    lengths: Array


class _Scratch(NamedTuple):
    pair: Array
    best: Array
    choices: Array
    nexts: Array
    lanes: Array
    into_head: Array
    head_counts: Array
    counts: Array
    words: Array
    flags: Array  # the bytes of `words`, so that eight can be tested at once


@kernel
def tally_pairs(head: Array, head_matches: Array, automaton: Automaton, texts: Texts, out: Tallies) -> None:
    """Tally `head` followed by each of `texts`, which rise in length."""
    room = max(len(head) + texts.lengths[-1] + 2 * STRIDE, _SYMBOL_ROOM)
    words = np.zeros(room // 8, np.uint64)
    scratch = _Scratch(
        pair=np.zeros(room, np.uint8),
        best=np.zeros(room, np.int32),
        choices=np.zeros(room, np.uint32),
        nexts=np.zeros(room, np.uint32),
        lanes=np.empty(_LANES * _LANE_ROOM, np.uint8),
        into_head=np.empty(_LANES * _LANE_ROOM, np.int32),
        head_counts=np.zeros(_SYMBOL_ROOM, np.uint32),
        counts=np.zeros(_SYMBOL_ROOM, np.uint32),
        words=words,
        flags=words.view(np.uint8),
    )
    _tally(head, head_matches, automaton, texts, out, scratch)


@borrowing_kernel
def _tally(
    head: Array, head_matches: Array, automaton: Automaton, texts: Texts, out: Tallies, scratch: _Scratch
) -> None:
    pair, best, choices, nexts, lanes, into_head, head_counts, counts, words, flags = scratch
    seam, total = len(head), len(texts.starts)
    _copy(head, pair, seam)
    _copy(head_matches, best, seam)
    written = origin = int(np.int64(0))  # a literal 0 would compile each callee twice
    _choose(pair, best, origin, seam, choices, nexts)
    resume = _count(choices, nexts, origin, _settled_end(head_matches), head_counts)
    head_counts[format.END_OF_BLOCK] = 1  # the head's symbols up to `resume` are the same in every pair
    tail, tail_best, unsettled, unsettled_best = pair[seam:], best[seam:], head_matches[resume:], best[resume:]

    for first in range(0, total, _LANES):
        last = min(first + _LANES, total) - 1
        span = _match_into_head(automaton, texts, first, last, lanes, into_head)
        for row in range(first, last + 1):
            start, length = texts.starts[row], texts.lengths[row]
            end = seam + length
            _copy(unsettled, unsettled_best, len(unsettled))
            _append(texts, start, length, into_head, (row - first) * _LANE_ROOM + span - length, seam, tail, tail_best)
            if seam:
                _flag_echoes(pair, seam, end, flags)
                _match_across_seam(pair, seam, end, words, best)
            _choose(pair, best, resume, end, choices, nexts)
            _copy(head_counts, counts, _SYMBOL_ROOM)
            _count(choices, nexts, resume, end, counts)
            written = _record(counts, words, flags, end, out.symbols, out.counts, written, out.totals[row])


@inline_kernel
def _rounded(length: int) -> int:
    return (length + STRIDE - 1) & -STRIDE


@borrowing_kernel
def _copy(source: Array, target: Array, count: int) -> None:
    for index in range(count):
        target[index] = source[index]


@borrowing_kernel
def _settled_end(head_matches: Array) -> int:
    """Where the choices that no following text can change end: one short of the first match that may grow."""
    seam = len(head_matches)
    position = max(seam - MAX_MATCH, 0)
    while position <= seam - MIN_MATCH and position + (head_matches[position] >> LENGTH_SHIFT) < seam:
        position += 1
    return position - 1


@borrowing_kernel
def _match_into_head(automaton: Automaton, texts: Texts, first: int, last: int, lanes: Array, found: Array) -> int:
    """Run the automaton back from the ends of four texts in step, as each look-up waits for the one before.

    Each text ends at the length returned, in its lane of `lanes` and of `found`. What precedes it there means nothing.
    """
    span = texts.lengths[last]
    for row in range(first, last + 1):
        length = texts.lengths[row]
        _copy(texts.data[texts.starts[row] :], lanes[(row - first) * _LANE_ROOM + span - length :], _rounded(length))
    at_a = at_b = at_c = at_d = (0, 0)
    these_matches = texts.matches[texts.starts[first] :]
    for position in range(span - 1, -1, -1):
        a, b = uint(position), uint(position + _LANE_ROOM)
        c, d = uint(position + 2 * _LANE_ROOM), uint(position + 3 * _LANE_ROOM)
        prefetch(these_matches, _LANES * position)  # neighbours in length are mostly neighbours in memory
        at_a, found[a] = _advance(automaton, at_a, lanes[a])
        at_b, found[b] = _advance(automaton, at_b, lanes[b])
        at_c, found[c] = _advance(automaton, at_c, lanes[c])
        at_d, found[d] = _advance(automaton, at_d, lanes[d])
    return int(span)


@inline_kernel
def _advance(automaton: Automaton, at: tuple[int, int], byte: int) -> tuple[tuple[int, int], int]:
    state, length = at
    move = automaton.moves[uint(state), automaton.columns[byte]]
    state, length = move & LOW_BITS, min(length + 1, move >> LENGTH_SHIFT)
    return (state, length), length << LENGTH_SHIFT | automaton.sources[uint(state)]


@borrowing_kernel
def _append(
    texts: Texts, start: int, length: int, into_head: Array, skip: int, seam: int, tail: Array, best: Array
) -> None:
    """Put a text after the head, with the better of its own match and its match in the head at each position."""
    for at in range(_rounded(length)):
        tail[at] = texts.data[uint(start + at)]
    for at in range(_rounded(length)):
        best[at] = np.maximum(np.int32(texts.matches[uint(start + at)] + seam), into_head[uint(skip + at)])
    best[length] = MIN_MATCH << LENGTH_SHIFT  # never taken, but it keeps a pair of bytes from passing the end


@borrowing_kernel
def _flag_echoes(pair: Array, seam: int, end: int, flags: Array) -> None:
    """Flag `at` if the five bytes there repeat three in a row of the five around the seam, the middle one included."""
    before2, before1 = pair[max(seam - 2, 0)], pair[seam - 1]
    middle, after1, after2 = pair[seam], pair[seam + 1], pair[seam + 2]
    for at in range(_rounded(end)):
        left, right = pair[at + 1] == before1, pair[at + 3] == after1
        two_more = (left & (pair[at] == before2)) | (left & right) | (right & (pair[at + 4] == after2))
        flags[at] = two_more & (pair[at + 2] == middle)
    if seam >= 2:
        flags[seam - 2] = False


@borrowing_kernel
def _match_across_seam(pair: Array, seam: int, end: int, words: Array, best: Array) -> None:
    """Offer the matches that cross the seam or start on it, each of which has an echo flagged in `words`."""
    for word in range((end + 7) // 8):
        if words[word]:
            found = _eight_flags(words[word])
            while found:
                echo = 8 * word + trailing_zeros(found) + 2
                found &= found - 1
                if echo < end:
                    _offer(pair, min(echo, seam), max(echo, seam), end, best)


@inline_kernel
def _eight_flags(word: int) -> int:
    """Gather eight bytes, each 0 or 1, into the bits of one."""
    return int(np.int64(uint(word) * _GATHER >> uint(56)))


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


@borrowing_kernel
def _choose(pair: Array, best: Array, start: int, end: int, choices: Array, nexts: Array) -> None:
    """Decide what zlib would write at each position, and where it would go next.

    It takes the match unless the next position has a longer one. Each choice holds two values of `_SYMBOL_OF_VALUE`:
    a length and a distance, two bytes if no match starts at the second, or else one byte and nothing.
    """
    literals, next_literals, matches, next_matches = pair[start:], pair[start + 1 :], best[start:], best[start + 1 :]
    choices, nexts, positions = choices[start:], nexts[start:], _POSITIONS[start:]
    for at in range(_rounded(end - start)):
        length, next_length = i32(matches[at] >> LENGTH_SHIFT), i32(next_matches[at] >> LENGTH_SHIFT)
        distance = i32(positions[at] - (matches[at] & LOW_BITS))
        take = -i32(length >= np.maximum(i32(MIN_MATCH + (distance > format.FAR)), next_length))
        two = -i32(next_length < MIN_MATCH)
        as_match = i32(_LENGTHS + length | _DISTANCES + distance << 16)
        as_literals = i32(literals[at] | (two & next_literals[at] | ~two & _NOTHING) << 16)
        choices[at] = take & as_match | ~take & as_literals
        nexts[at] = positions[at] + i32(take & length | ~take & 1 - two)


@borrowing_kernel
def _count(choices: Array, nexts: Array, start: int, end: int, counts: Array) -> int:
    """Follow the choices from `start` until `end` is reached or passed, and return that position."""
    position = start
    while position < end:
        choice = choices[uint(position)]
        counts[_SYMBOL_OF_VALUE[choice & 0xFFFF]] += 1
        counts[_SYMBOL_OF_VALUE[choice >> 16]] += 1
        position = nexts[uint(position)]
    return position


@borrowing_kernel
def _record(
    counts: Array, words: Array, flags: Array, size: int, symbols: Array, used: Array, start: int, totals: Array
) -> int:
    """Write the symbols in use from `start` on, and the sums that do not depend on their codes. Return their end."""
    for symbol in range(_SYMBOL_ROOM):
        flags[symbol] = counts[symbol] > 0
    end, gaps, sums, expected = start, 0, 0, 0
    for base in range(0, format.END_OF_BLOCK, 64):
        end, gaps, sums, expected = _list(_in_use(words, base), base, counts, symbols, used, end, gaps, sums, expected)
    rest = _in_use(words, format.END_OF_BLOCK)
    lengths, distances = rest & (1 << _LENGTH_SYMBOLS) - 1, rest >> _LENGTH_SYMBOLS & (1 << 30) - 1
    while not distances & distances - 1:  # zlib gives a tree at least two codes
        distances |= distances << 1 if 0 < distances < 4 else 1
    middle, gaps, sums, _ = _list(lengths, format.END_OF_BLOCK, counts, symbols, used, end, gaps, sums, expected)
    first = format.FIRST_DISTANCE
    end, gaps, sums, _ = _list(distances, first, counts, symbols, used, middle, gaps, sums, first)

    extra, fixed = sums >> _SUM_BITS & _SUM, sums & _SUM
    totals[format.START], totals[format.FIRST_TREE_END], totals[format.SECOND_TREE_END] = start, middle, end
    totals[format.OCCURRENCES], totals[format.EXTRA] = sums >> 2 * _SUM_BITS, extra
    totals[format.FIXED_BYTES] = (format.BLOCK_TYPE_BITS + fixed + extra + 7) // 8
    totals[format.RAW_BYTES], totals[format.GAPS] = size, gaps
    return end


@inline_kernel
def _in_use(words: Array, base: int) -> int:
    """A bit for each of the 64 symbols from `base`."""
    bits = 0
    for word in range(8):
        bits |= _eight_flags(words[uint(base // 8 + word)]) << 8 * word
    return bits


@inline_kernel
def _list(
    bits: int, base: int, counts: Array, symbols: Array, used: Array, end: int, gaps: int, sums: int, expected: int
) -> tuple[int, int, int, int]:
    """Append the symbols whose bits are set, and carry on the last four arguments."""
    while bits:
        symbol = base + trailing_zeros(bits)
        bits &= bits - 1
        count = counts[uint(symbol)]
        symbols[uint(end)], used[uint(end)] = symbol, count
        sums += count * _SUMMANDS[uint(symbol)]
        gaps += format.GAP_TOKENS[uint(symbol - expected)]
        end, expected = end + 1, symbol + 1
    return end, gaps, sums, expected
