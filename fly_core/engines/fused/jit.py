"""How the kernel's functions are compiled and cached."""

from collections.abc import Callable
from typing import Any

import numba

from fly_core.storage import code_digest, make_cache_folder

# Without reference counts, which threads would contend for; the kernel allocates nothing.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    return numba.njit(forceinline=True, **_OPTIONS)(function)  # type: ignore[no-any-return]


def cached(function: Callable[..., Any]) -> Callable[..., Any]:
    """numba's own key misses edits to the files that a function calls into, so the folder is named after all of them."""
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(make_cache_folder("kernels", code_digest("engines/fused", "dynamics.py")))
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)  # type: ignore[no-any-return]
    finally:
        numba.config.CACHE_DIR = usual
