"""Numbering 64-bit hashes, and finding them again."""

import numpy as np

from textkin.kernels import Hashes, Ints, inline_kernel, kernel

ABSENT = -1
_CHUNK = 1 << 20
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


class HashIndex:
    """Gives each distinct hash the next number. It is safe to `find` from many threads."""

    def __init__(self, hashes: Hashes | None = None) -> None:
        self._count = 0
        self._reserve(np.empty(0, np.uint64), 8 if hashes is None else len(hashes))
        if hashes is not None:
            self.add(hashes)

    def __len__(self) -> int:
        return self._count

    @property
    def hashes(self) -> Hashes:
        """The distinct hashes, by number."""
        return self._hashes[: self._count]

    def add(self, hashes: Hashes) -> Ints:
        """Return each hash's number, adding those that are new."""
        if len(hashes) > _CHUNK:  # room is made for a chunk at a time, so memory follows the distinct hashes
            return np.concatenate([self.add(hashes[at : at + _CHUNK]) for at in range(0, len(hashes), _CHUNK)])
        if self._count + len(hashes) > len(self._hashes):
            self._reserve(self.hashes, max(2 * self._count, self._count + len(hashes)))
        numbers, self._count = _add(self._slots, self._hashes, self._count, hashes)
        return numbers

    def find(self, hashes: Hashes) -> Ints:
        """Return each hash's number, or ABSENT."""
        return _find(self._slots, self._hashes, hashes)

    def _reserve(self, known: Hashes, capacity: int) -> None:
        self._hashes = np.zeros(capacity, np.uint64)
        self._slots = np.full(1 << (2 * capacity + 1).bit_length(), ABSENT, np.int32)
        _add(self._slots, self._hashes, 0, known)


def chain(first: Hashes, second: Hashes) -> Hashes:
    """Hash pairs of hashes, in order. Saved models depend on this function never changing."""
    mixed = first * _GOLDEN_RATIO
    mixed ^= mixed >> np.uint64(29)
    mixed += second
    return mixed


@inline_kernel
def _slot_of(slots: Ints, known: Hashes, key: np.uint64) -> int:
    """The slot that holds `key`, or the empty one where it belongs."""
    mask = len(slots) - 1
    slot = np.int64((key * _GOLDEN_RATIO) >> np.uint64(32)) & mask
    while slots[slot] != ABSENT and known[slots[slot]] != key:
        slot = (slot + 1) & mask
    return int(slot)


@kernel
def _add(slots: Ints, known: Hashes, count: int, keys: Hashes) -> tuple[Ints, int]:
    numbers = np.empty(len(keys), np.int32)
    for position in range(len(keys)):
        slot = _slot_of(slots, known, keys[position])
        if slots[slot] == ABSENT:
            slots[slot] = count
            known[count] = keys[position]
            count += 1
        numbers[position] = slots[slot]
    return numbers, count


@kernel
def _find(slots: Ints, known: Hashes, keys: Hashes) -> Ints:
    numbers = np.empty(len(keys), np.int32)
    for position in range(len(keys)):
        numbers[position] = slots[_slot_of(slots, known, keys[position])]
    return numbers
