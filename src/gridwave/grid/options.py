"""The checks of the scalar arguments that several calls share."""

import math
import os
from collections.abc import Callable
from numbers import Real
from operator import index
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gridwave.errors import InputError

Progress: TypeAlias = Callable[[int, int], object]

MAX_WORKERS = 64


def as_integer(value: Any, name: str, least: int) -> int:  # noqa: ANN401
    if type(value) is not int and (isinstance(value, bool | np.bool_) or not hasattr(value, "__index__")):
        raise TypeError(f"{name} must be an integer, found {value!r}")
    number = index(value)
    if number < least:
        raise InputError(f"{name} must be at least {least}, found {number}")
    return number


def as_flag(value: object, name: str) -> bool:
    if value is True or value is False:
        return value
    if not isinstance(value, int | np.bool_ | np.integer) or value not in (0, 1):
        raise TypeError(f"{name} must be True or False, found {value!r}")
    return bool(value)


def as_bound(value: object, name: str) -> float:
    """A number from 0 up, where None means that there is no bound."""
    if value is None:
        return math.inf
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number or None, found {value!r}")
    if value < 0 or value != value:
        raise InputError(f"{name} must be 0 or more, found {value}")
    try:
        return float(value)
    except OverflowError:
        return math.inf


def as_workers(workers: int | None) -> int:
    """How many threads to use; None means one for each CPU that this process may run on."""
    if workers is None:
        workers = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(as_integer(workers, "workers", 1), MAX_WORKERS)


def check_progress(progress: object) -> None:
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be a function of (done, total) or None, found {progress!r}")


def result_dtype(dtype: DTypeLike | None, out: NDArray[Any] | None, default: DTypeLike) -> np.dtype[Any]:
    """Return the result's type: `dtype` if given, else that of `out`, else the default."""
    if dtype is None:
        return np.dtype(default) if out is None else out.dtype
    if out is not None and out.dtype != np.dtype(dtype):
        raise InputError(f"dtype is {np.dtype(dtype)}, but out holds {out.dtype}")
    return np.dtype(dtype)
