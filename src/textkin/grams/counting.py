"""Growing grams level by level, and keeping those that tell more than their parts.

A gram is counted once a text. Only the level at hand is held in full, and its candidates are counted a shard at a time,
so beyond a few numbers a token, memory follows the frequent grams and not all that occur.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from textkin import parallel
from textkin.kernels import Array, Hashes, Ints, kernel
from textkin.text.index import ABSENT, HashIndex, chain
from textkin.text.ragged import owners
from textkin.text.tokens import Tokens

_SHARD_SIZE = 1 << 21
_SMALL_SHARD_SIZE = 1 << 16
_SMALL_SHARDS = 16


@dataclass(frozen=True)
class Grams:
    """Gram hashes, and the number of texts of each class that have each gram.

    A row without counts is a bridge: a prefix that tells nothing itself, but leads to a gram that does.
    """

    hashes: Hashes
    counts: sparse.csr_array


@dataclass(frozen=True)
class _Level:
    hashes: Hashes
    prefixes: Ints  # numbers in the level below
    telling: Array
    counts: sparse.csr_array  # of the telling grams


def count_grams(
    tokens: Tokens, labels: Ints, classes: int, *, max_length: int, min_count: int, max_grams: int, n_jobs: int | None
) -> Grams:
    """Return every single element, and the longer grams that are frequent and telling, `max_grams` a length at most."""
    elements = tokens.words.hashes[tokens.ids]
    texts = owners(tokens.offsets)
    starts, keys = np.arange(len(elements)), elements
    levels: list[_Level] = []
    prefixes: Ints = np.zeros(len(elements), np.int32)
    suffixes = prefixes
    shorter = sparse.csr_array((0, classes))
    for length in range(1, max_length + 1):
        floor = 1 if length == 1 else min_count
        hashes, counts, numbers = _frequent(keys, texts[starts], labels, classes, floor, max_grams, n_jobs)
        starts, keys, prefixes, suffixes, numbers = _where(numbers != ABSENT, starts, keys, prefixes, suffixes, numbers)
        sample = np.empty(len(hashes), np.int64)
        sample[numbers] = np.arange(len(numbers))
        telling = np.ones(len(hashes), bool)
        if length > 1:
            for parts in (prefixes[sample], suffixes[sample]):
                telling &= _tells_more(counts, shorter, parts)
        levels.append(_Level(hashes, prefixes[sample], telling, counts[np.flatnonzero(telling)]))

        # A gram of one class cannot be bettered, so nothing that contains it is worth counting.
        open_question = (np.diff(counts.indptr) > 1) & (counts.sum(axis=1) >= min_count)
        starts, keys, numbers = _where(open_question[numbers], starts, keys, numbers)
        overlapping = np.flatnonzero((np.diff(starts) == 1) & (np.diff(texts[starts]) == 0))
        if not len(overlapping):
            break
        starts, prefixes, suffixes = starts[overlapping], numbers[overlapping], numbers[overlapping + 1]
        keys, shorter = chain(keys[overlapping], elements[starts + length]), counts
    return _with_bridges(levels, classes)


def _where(mask: Array, *arrays: Array) -> list[Array]:
    if mask.all():
        return list(arrays)
    chosen = np.flatnonzero(mask)
    return [array[chosen] for array in arrays]


def _frequent(
    keys: Hashes, texts: Ints, labels: Ints, classes: int, min_count: int, max_grams: int, n_jobs: int | None
) -> tuple[Hashes, sparse.csr_array, Ints]:
    """The keys that `min_count` texts have, their counts by class, and each key's number among them or ABSENT."""
    shards = 1 + max(len(keys) // _SHARD_SIZE, min(len(keys) // _SMALL_SHARD_SIZE, _SMALL_SHARDS))
    count = partial(_count_shard, keys, texts, labels, classes, min_count, shards)
    numbers = np.full(len(keys), ABSENT, np.int32)
    all_hashes, all_counts, total = [], [], 0
    for hashes, counts, positions, found in parallel.stream(count, range(shards), n_jobs if shards > 1 else 1):
        numbers[positions] = found + total
        total += len(hashes)
        all_hashes.append(hashes)
        all_counts.append(counts)
    hashes, counts = np.concatenate(all_hashes), sparse.vstack(all_counts, format="csr")
    if total <= max_grams:
        return hashes, counts, numbers
    commonest = np.argsort(-counts.sum(axis=1), kind="stable")[:max_grams]
    renumbered = np.full(total + 1, ABSENT, np.int32)  # the extra slot is what ABSENT indexes
    renumbered[commonest] = np.arange(max_grams)
    return hashes[commonest], counts[commonest], renumbered[numbers]


def _count_shard(
    keys: Hashes, texts: Ints, labels: Ints, classes: int, min_count: int, shards: int, shard: int
) -> tuple[Hashes, sparse.csr_array, Ints, Ints]:
    positions = _shard_positions(keys, shard, shards)
    index = HashIndex()
    numbers = index.add(keys[positions])
    first_use, text_counts = _first_uses(numbers, texts[positions], len(index))
    frequent = text_counts >= min_count
    positions, numbers, first_use = _where(frequent[numbers], positions, numbers, first_use)
    numbers = (np.cumsum(frequent, dtype=np.int32) - 1)[numbers]
    cells = numbers[first_use], labels[texts[positions[first_use]]]
    counts = sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), shape=(int(frequent.sum()), classes))
    return index.hashes[frequent], counts, positions, numbers


@kernel
def _shard_positions(keys: Hashes, shard: int, shards: int) -> Ints:
    positions = np.empty(len(keys) + 1, np.int64)  # only the pages that are written take memory
    found = 0
    for position in range(len(keys)):
        positions[found] = position
        found += (np.int64(keys[position] & np.uint64(0xFFFFFF)) * shards) >> 24 == shard
    return positions[:found]


@kernel
def _first_uses(numbers: Ints, texts: Ints, size: int) -> tuple[Array, Ints]:
    """Whether each occurrence is its gram's first in its text, and the number of texts that have each gram."""
    last_text = np.full(size, -1, np.int32)
    first_use = np.empty(len(numbers), np.bool_)
    text_counts = np.zeros(size, np.int32)
    for position in range(len(numbers)):
        number = numbers[position]
        first_use[position] = last_text[number] != texts[position]
        text_counts[number] += first_use[position]
        last_text[number] = texts[position]
    return first_use, text_counts


def _tells_more(counts: sparse.csr_array, shorter: sparse.csr_array, parts: Ints) -> Array:
    """Whether each gram's own class shares describe its counts more briefly than the shares of its part do.

    The gram pays for naming its classes among the part's, or any rare gram would seem telling when classes are many.
    """
    if not counts.nnz:
        return np.zeros(counts.shape[0], bool)
    grams = owners(counts.indptr)
    expected = shorter[parts[grams], counts.indices] / shorter.sum(axis=1)[parts[grams]] * counts.sum(axis=1)[grams]
    saved = np.bincount(grams, counts.data * np.log(counts.data / expected), counts.shape[0])
    return np.asarray(saved > np.diff(counts.indptr) * np.log(np.diff(shorter.indptr))[parts])


def _with_bridges(levels: list[_Level], classes: int) -> Grams:
    hashes, counts = [], []
    leading_on: Ints = np.empty(0, np.int32)
    for level in reversed(levels):
        needed = level.telling.copy()
        needed[leading_on] = True
        bridges = level.hashes[needed & ~level.telling]
        hashes += [bridges, level.hashes[level.telling]]
        counts += [sparse.csr_array((len(bridges), classes), dtype=np.float32), level.counts]
        leading_on = level.prefixes[needed]
    return Grams(np.concatenate(hashes[::-1]), sparse.vstack(counts[::-1], format="csr"))
