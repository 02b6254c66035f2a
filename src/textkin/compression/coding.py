"""The bits that an arithmetic coder would spend on a text under each class's model.

A class predicts each byte from ever longer contexts. What it has not seen in a context it predicts by a prior: a blend
of its own shorter context and of all classes' pooled prediction. The pooled part lends a small class the common
language, so that a large one does not win merely by knowing more of it.
"""

import numpy as np

from textkin.compression.priming import ORDER, Primed
from textkin.kernels import Array, borrowing_kernel, inline_kernel, kernel

_POOLED_PRIOR = 0.3
_ABSENT = -1
_BYTES_PER_LOG = 8  # a product of this many probabilities cannot underflow


@kernel
def add_code_lengths(model: Primed, data: Array, offsets: Array, bits: Array) -> None:
    """Add to `bits`, which has a row for each padded text and a column for each class."""
    classes = bits.shape[1]
    chances, product = np.ones(classes), np.ones(classes)
    contexts, grams = np.zeros(ORDER + 2, np.int64), np.zeros(ORDER + 2, np.int64)
    for row in range(len(bits)):
        end = offsets[row + 1]
        for position in range(offsets[row], end):
            # The nodes of the grams that end here, by length. All are found first, so that their cache misses overlap.
            for length in range(ORDER + 1):
                contexts[length] = grams[length]
            for length in range(ORDER + 1):
                grams[length + 1] = _child(model.first_child, model.last_bytes, contexts[length], data[position])
            if position <= offsets[row] + ORDER:
                continue
            _predict(model, contexts, grams, chances)
            for code in range(classes):
                product[code] *= chances[code]
            if (end - 1 - position) % _BYTES_PER_LOG == 0:
                for code in range(classes):
                    bits[row, code] -= np.log2(product[code])
                    product[code] = 1.0


@borrowing_kernel
def _child(first_child: Array, last_bytes: Array, node: int, byte: int) -> int:
    if node == _ABSENT:
        return _ABSENT
    low = np.int64(first_child[node])
    count = first_child[node + 1] - low
    while count > 1:
        half = count >> 1
        low += half * (last_bytes[np.uint64(low + half)] <= byte)
        count -= half
    return int(low) if count and last_bytes[low] == byte else _ABSENT


@borrowing_kernel
def _predict(model: Primed, contexts: Array, grams: Array, chances: Array) -> None:
    """Set each class's probability of the byte that turned `contexts` into `grams`."""
    pooled = 1 / 256
    for code in range(len(chances)):
        chances[code] = pooled
    for length in range(ORDER + 1):
        context, gram = contexts[length], grams[length + 1]
        if context == _ABSENT:
            break
        pooled = pooled * model.pooled_escapes[context] + (0.0 if gram == _ABSENT else model.pooled_shares[gram])
        for code in range(len(chances)):
            chances[code] += _POOLED_PRIOR * (pooled - chances[code])
        for entry in _entries(model.first_entry, context):
            chances[model.classes[entry]] *= model.escapes[entry]
        if gram != _ABSENT:
            for entry in _entries(model.first_entry, gram):
                chances[model.classes[entry]] += model.shares[entry]


@inline_kernel
def _entries(first_entry: Array, node: int) -> range:
    return range(np.uint64(first_entry[node]), np.uint64(first_entry[node + 1]))
