"""Runs of different lengths, held as one flat array and the offsets that cut it."""

import math

import numpy as np

from textkin.kernels import Array, Ints, kernel


def offsets_of(lengths: Array) -> Ints:
    """Where each run starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def join_offsets(parts: list[Ints]) -> Ints:
    """The offsets of several ragged arrays laid end to end."""
    return offsets_of(np.concatenate([np.diff(part) for part in parts]))


def owners(offsets: Ints) -> Ints:
    """The run that each item is in."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def spread(items: Ints, most: int) -> Ints:
    """At most so many items, evenly spaced."""
    return items[:: max(1, math.ceil(len(items) / most))]


@kernel
def gather(values: Array, starts: Ints, stops: Ints) -> tuple[Array, Ints]:
    """Copy out `values[start:stop]` for each pair, as a new ragged array."""
    offsets = np.zeros(len(starts) + 1, np.int64)
    for run in range(len(starts)):
        offsets[run + 1] = offsets[run] + stops[run] - starts[run]
    gathered = np.empty(offsets[-1], values.dtype)
    for run in range(len(starts)):
        for step in range(stops[run] - starts[run]):
            gathered[offsets[run] + step] = values[starts[run] + step]
    return gathered, offsets
