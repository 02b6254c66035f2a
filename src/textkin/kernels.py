"""How kernels are compiled, and the array types that they take.

numba's cache misses edits to a callee in another file, so after such an edit, delete the `__pycache__` folders.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Hashes = NDArray[np.uint64]

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _compiler(**options: Any) -> Callable[[_Function], _Function]:
    return cast("Callable[[_Function], _Function]", numba.njit(cache=True, nogil=True, error_model="numpy", **options))


def kernel(function: _Function) -> _Function:
    """Compile on first call, cache on disk, and run without the GIL."""
    return _compiler()(function)


def inline_kernel(function: _Function) -> _Function:
    """A small step of a hot loop, pasted into its callers: a call would count references to each array passed."""
    return _compiler(inline="always")(function)


def borrowing_kernel(function: _Function) -> _Function:
    """A kernel that allocates nothing, so that taking a slice costs it no atomic reference count."""
    return _compiler(_nrt=False)(function)


def summing_kernel(function: _Function) -> _Function:
    """A kernel whose float sums may be reordered to use SIMD. The order is fixed once compiled, so runs repeat."""
    return _compiler(fastmath={"reassoc", "contract"})(function)
