"""How the kernel's functions are compiled and cached."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numba

from fly_core.storage import cache_folder, code_digest

# Without reference counts, which threads would contend for; the kernel allocates nothing.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    return numba.njit(forceinline=True, **_OPTIONS)(function)


def cached(function: Callable[..., Any]) -> Callable[..., Any]:
    return _cached(function, ("engines/fused", "dynamics.py"), _OPTIONS)


def cached_from(source: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """For a function that calls into no other file than this one of fly_core's."""
    return partial(_cached, sources=(source,), options=_OPTIONS)


def cached_with_arrays(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a small host's layers, which allocate."""
    return _cached(function, ("hosts/kernels.py",), _OPTIONS | {"_nrt": True})


def _cached(function: Callable[..., Any], sources: tuple[str, ...], options: dict[str, Any]) -> Callable[..., Any]:
    """numba's own key misses edits to the files that a function calls into, so the folder is named after them all."""
    folder = cache_folder("kernels", code_digest(*sources))
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return numba.njit(cache=os.access(folder, os.W_OK), **options)(function)
    finally:
        numba.config.CACHE_DIR = usual
