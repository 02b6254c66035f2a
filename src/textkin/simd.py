"""Steps for kernels that numba cannot express: rows of a fixed width as SIMD vectors, and hints to load memory early.

numba unrolls a loop over so short a row into scalar code. Rows are those of a C-ordered float32 matrix.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from textkin.kernels import Floats

_LINE_FLOATS = 16
_FLOAT, _INT = ir.FloatType(), ir.IntType(32)


def aligned_zeros(rows: int, width: int) -> Floats:
    """A matrix that starts at a cache line, so that its rows straddle no more lines than they must."""
    flat = np.zeros(rows * width + _LINE_FLOATS, np.float32)
    skip = -(flat.ctypes.data // flat.itemsize) % _LINE_FLOATS
    return flat[skip : skip + rows * width].reshape(rows, width)


def row_adder(width: int) -> Any:
    """Make `add(target, i, source, j, scale)`, which does `target[i] += scale * source[j]`."""
    vector = ir.VectorType(_FLOAT, width)

    def add(_: Any, target: Any, i: Any, source: Any, j: Any, scale: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
            to, origin = _rows(context, builder, vector, (target, source), values)
            first = builder.insert_element(vector(None), values[4], _INT(0))
            scales = builder.shuffle_vector(first, first, ir.VectorType(_INT, width)(None))
            scaled = builder.fmul(scales, builder.load(origin, align=4, typ=vector), flags=("contract",))
            total = builder.fadd(builder.load(to, align=4, typ=vector), scaled, flags=("contract",))
            builder.store(total, to, align=4)

        return types.void(target, types.intp, source, types.intp, types.float32), generate

    return intrinsic(add)


def row_multiplier(width: int) -> Any:
    """Make `dot(left, i, right, j)`, which returns `left[i] @ right[j]`. `width` is a power of two."""
    vector = ir.VectorType(_FLOAT, width)

    def dot(_: Any, left: Any, i: Any, right: Any, j: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            rows = _rows(context, builder, vector, (left, right), values)
            terms = builder.fmul(*(builder.load(row, align=4, typ=vector) for row in rows), flags=("contract",))
            while half := terms.type.count // 2:
                masks = [ir.VectorType(_INT, half)(list(range(start, start + half))) for start in (0, half)]
                terms = builder.fadd(
                    *(builder.shuffle_vector(terms, terms, mask) for mask in masks), flags=("contract",)
                )
            return builder.extract_element(terms, _INT(0))

        return types.float32(left, types.intp, right, types.intp), generate

    return intrinsic(dot)


def row_fetcher(width: int) -> Any:
    """Make `fetch(matrix, i)`, which starts `matrix[i]` on its way from memory without waiting for it."""
    vector = ir.VectorType(_FLOAT, width)

    def fetch(_: Any, matrix: Any, i: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
            start = builder.bitcast(*_rows(context, builder, vector, (matrix,), values), _FLOAT.as_pointer())
            for offset in range(0, width, _LINE_FLOATS):
                _ask_for(builder, builder.gep(start, [_INT(offset)]))

        return types.void(matrix, types.intp), generate

    return intrinsic(fetch)


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        _ask_for(builder, builder.gep(context.make_array(array)(context, builder, values[0]).data, [values[1]]))

    return types.void(array, types.intp), generate


prefetch = intrinsic(_prefetch)
"""`prefetch(array, index)` does the same for one item of any array. It changes no result, whatever the index."""


def _ask_for(builder: Any, address: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    to_read, to_keep, as_data = _INT(0), _INT(3), _INT(1)
    builder.call(hint, [builder.bitcast(address, cgutils.voidptr_t), to_read, to_keep, as_data])


def _rows(context: Any, builder: Any, vector: Any, kinds: tuple[Any, ...], values: Any) -> list[Any]:
    """Pointers to the rows that `values` names, as matrix, row, matrix, row."""
    starts = [context.make_array(kind)(context, builder, values[2 * n]).data for n, kind in enumerate(kinds)]
    return [builder.gep(builder.bitcast(at, vector.as_pointer()), [values[2 * n + 1]]) for n, at in enumerate(starts)]
