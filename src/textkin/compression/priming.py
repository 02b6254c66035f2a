"""Priming a PPM model for each class: what follows each context in its texts, and how much to leave for the unseen.

A gram's *key* is its bytes as a number, after a leading 1. So a key shifted by one byte is its context's key, and
sorted keys list a trie level by level.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from textkin import parallel
from textkin.compression.stored import Joined, encode, join
from textkin.kernels import Array, Ints

ORDER = 5
"""The most bytes of context."""

_ROOT = 1
_DISCOUNT = 0.8  # of each count, given to shorter contexts
_RESERVE = 1.0  # counts more given to them, whatever was seen


class Primed(NamedTuple):
    """A trie of all grams. Node 0 is the empty gram, and each node has an entry for each class that has it."""

    last_bytes: Array
    first_child: Array
    first_entry: Array
    classes: Array
    shares: Array
    """The probability that an entry's class gives the gram's last byte, by what followed the other bytes."""
    escapes: Array
    """The weight that the class leaves to its prior after this gram."""
    pooled_shares: Array
    pooled_escapes: Array
    """The same two for all classes together, by node."""


def padded(texts: Sequence[str]) -> Joined:
    """Texts as the model sees them: in lower case, after `ORDER + 1` spaces that give the first byte a context."""
    return join(encode(" " * (ORDER + 1) + text.lower() for text in texts))


def prime(texts: Sequence[str], codes: Ints, class_count: int, n_jobs: int | None) -> Primed:
    """Model each class, and all of them together."""
    members: list[list[str]] = [[] for _ in range(class_count)]
    for text, code in zip(texts, codes.tolist(), strict=True):
        members[code].append(text)
    counted = parallel.run(_count_longest_grams, members, n_jobs, "Counting grams")
    counted.append(_summed(*map(np.concatenate, zip(*counted, strict=True))))
    models = parallel.run(lambda counts: _model(*counts), counted, n_jobs, "Priming classes")
    nodes, pooled_shares, pooled_escapes = models.pop()
    classes = np.repeat(np.arange(class_count, dtype=np.uint16), [len(keys) for keys, _, _ in models])
    keys, shares, escapes = map(np.concatenate, zip(*models, strict=True))
    del counted, models
    by_key = keys.argsort(kind="stable")
    return Primed(
        nodes.astype(np.uint8),
        np.append(np.searchsorted(nodes >> 8, nodes), len(nodes)).astype(np.uint32),
        np.append(_run_starts(keys[by_key]), len(keys)).astype(np.uint32),
        classes[by_key],
        shares[by_key],
        escapes[by_key],
        pooled_shares,
        pooled_escapes,
    )


def _count_longest_grams(texts: Sequence[str]) -> tuple[Array, Array]:
    data, offsets = padded(texts or [""])
    keys = np.full(len(data) - ORDER, _ROOT, np.int64)
    for byte in range(ORDER + 1):
        keys <<= 8
        keys |= data[byte : byte + len(keys)]
    straddling = offsets[1:-1, None] - np.arange(1, ORDER + 1)
    return np.unique(np.delete(keys, straddling.ravel()), return_counts=True)


def _summed(grams: Array, counts: Array) -> tuple[Array, Array]:
    order = grams.argsort(kind="stable")
    starts = _run_starts(grams[order])
    return grams[order[starts]], np.add.reduceat(counts[order], starts)


def _model(grams: Array, counts: Array) -> tuple[Array, Array, Array]:
    """The keys, shares and escapes of grams of every length, by interpolated Kneser-Ney."""
    keys, shares, escapes = [grams], [], [np.ones(len(grams), np.float32)]
    for length in range(ORDER, -1, -1):
        starts = _run_starts(grams >> 8)
        kinds, totals = np.diff(starts, append=len(grams)), np.add.reduceat(counts, starts) + _RESERVE
        shares.append(((counts - _DISCOUNT) / np.repeat(totals, kinds)).astype(np.float32))
        contexts, marker = grams[starts] >> 8, _ROOT << 8 * length
        # A shorter gram counts once for each byte that has preceded it, as it is needed only after new ones.
        grams, counts = np.unique(grams & marker - 1 | marker, return_counts=True)
        keys.append(grams)
        escapes.append(np.ones(len(grams), np.float32))
        escapes[-1][grams.searchsorted(contexts)] = (_DISCOUNT * kinds + _RESERVE) / totals
    shares.append(np.zeros(1, np.float32))
    return np.concatenate(keys[::-1]), np.concatenate(shares[::-1]), np.concatenate(escapes[::-1])


def _run_starts(values: Array) -> Array:
    return np.flatnonzero(np.append(True, values[1:] != values[:-1]))
