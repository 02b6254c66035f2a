"""Counts as sparse matrices that kernels can take. scipy's cost more to construct than one text does to classify."""

from typing import NamedTuple

import numpy as np

from textkin.kernels import Floats, Ints, kernel, summing_kernel


class Sparse(NamedTuple):
    """Compressed rows, in the order that `scipy.sparse.csr_array` takes them: float32, int32 and int64."""

    values: Floats
    columns: Ints
    offsets: Ints


@kernel
def tally(numbers: Ints, offsets: Ints, width: int) -> Sparse:
    """Count the numbers below `width` in each run, skipping negative ones."""
    counts = np.empty(len(numbers), np.float32)
    columns = np.empty(len(numbers), np.int32)
    row_offsets = np.zeros(len(offsets), np.int64)
    entry_of = np.full(width, -1, np.int64)
    entries = 0
    for row in range(len(offsets) - 1):
        for position in range(offsets[row], offsets[row + 1]):
            number = numbers[position]
            if number < 0:
                continue
            if entry_of[number] < row_offsets[row]:
                entry_of[number] = entries
                columns[entries] = number
                counts[entries] = 0
                entries += 1
            counts[entry_of[number]] += 1
        row_offsets[row + 1] = entries
    return Sparse(counts[:entries], columns[:entries], row_offsets)


def dampen(counts: Sparse) -> Sparse:
    """Turn each count c into 1 + log c: a word's tenth use says less than its first."""
    return counts._replace(values=1 + np.log(counts.values))


@kernel
def renumber(matrix: Sparse, numbers: Ints) -> Sparse:
    """Move column c to `numbers[c]`, or drop it if that is negative."""
    values, columns, offsets = matrix
    new_values, new_columns, new_offsets = np.empty_like(values), np.empty_like(columns), np.zeros_like(offsets)
    entries = 0
    for row in range(len(offsets) - 1):
        for entry in range(offsets[row], offsets[row + 1]):
            new_values[entries], new_columns[entries] = values[entry], numbers[columns[entry]]
            entries += numbers[columns[entry]] >= 0
        new_offsets[row + 1] = entries
    return Sparse(new_values[:entries], new_columns[:entries], new_offsets)


@summing_kernel
def times_dense(left: Sparse, right: Floats) -> Floats:
    """The product with a dense matrix."""
    values, columns, offsets = left
    product = np.zeros((len(offsets) - 1, right.shape[1]), np.float32)
    for row in range(len(product)):
        for entry in range(offsets[row], offsets[row + 1]):
            value, middle = values[entry], np.uint32(columns[entry])
            for column in range(right.shape[1]):
                product[row, column] += value * right[middle, column]
    return product


@kernel
def times_sparse(left: Sparse, right: Sparse, width: int) -> Floats:
    """The product with a sparse matrix of `width` columns, as a dense one."""
    values, columns, offsets = left
    right_values, right_columns, right_offsets = right
    product = np.zeros((len(offsets) - 1, width), np.float32)
    for row in range(len(product)):
        for entry in range(offsets[row], offsets[row + 1]):
            value, middle = values[entry], columns[entry]
            # Unsigned indices spare numba its test for negative ones.
            for other in range(np.uint64(right_offsets[middle]), np.uint64(right_offsets[middle + 1])):
                product[row, np.uint32(right_columns[other])] += value * right_values[other]
    return product
