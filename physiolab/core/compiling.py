"""How hot loops are compiled with numba."""

from collections.abc import Callable
from typing import Any

import numba
from platformdirs import user_cache_path

from physiolab.core.resources import BUNDLED

if BUNDLED:
    # An installed app's folder is read-only, or signed.
    numba.config.CACHE_DIR = str(user_cache_path("physiolab", appauthor=False) / "compiled")


def compiled[F: Callable[..., Any]](function: F) -> F:
    """Cached on disk, and free of the interpreter's lock so that it can run in threads."""
    return numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})(function)


def compiled_with_checks[F: Callable[..., Any]](function: F) -> F:
    """For code that reads a model's arrays, which may come from anybody's file."""
    return numba.njit(cache=True, nogil=True, error_model="numpy", boundscheck=True)(function)


def inlined[F: Callable[..., Any]](function: F) -> F:
    """For the innermost steps of compiled code. They allocate nothing, so count no references."""
    options = {"error_model": "numpy", "fastmath": {"contract"}, "forceinline": True}
    return numba.njit(_nrt=False, no_cpython_wrapper=True, **options)(function)
