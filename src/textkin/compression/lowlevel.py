"""Two things that the hottest loops need from the compiler: no reference counts, and a hint to load memory early."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from textkin.kernels import Array

_Function = TypeVar("_Function", bound=Callable[..., Any])
_FOR_READING, _KEEP_IN_EVERY_CACHE, _AS_DATA = 0, 3, 1


def borrowing_kernel(function: _Function) -> _Function:
    """A kernel that allocates nothing, so that taking a slice costs it no atomic reference count."""
    return cast("_Function", numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=False)(function))


def _define(typing_context: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        hint_type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, hint_type, "llvm.prefetch.p0")
        builder.call(hint, [address, *map(cgutils.int32_t, (_FOR_READING, _KEEP_IN_EVERY_CACHE, _AS_DATA))])

    return numba.types.void(array, numba.types.intp), emit


prefetch = cast("Callable[[Array, int], None]", intrinsic(_define))
"""In a kernel, start to load `array[index]` into the cache. It changes no result, whatever the index."""
