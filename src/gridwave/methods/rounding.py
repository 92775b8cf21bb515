"""Times are summed in float64, and rounded once to the type that is asked for."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gridwave.methods.layers import copy_in_slices
from gridwave.methods.terrain import overflow

FLOAT64 = np.dtype(np.float64)
SLACK = 1e-6  # relative: more than the order of a sum, or a header's rounding of a cell's size, can change


def with_slack(limit: float) -> float:
    """How far to look, so that rounding hides nothing that is within the limit."""
    return limit * (1 + SLACK)


def as_time_type(dtype: DTypeLike | None) -> np.dtype[Any]:
    kind = FLOAT64 if dtype is None else np.dtype(dtype)
    if kind.kind != "f" or kind.itemsize > 8:
        raise TypeError(f"travel times need float64, float32 or float16, found {kind}")
    return kind


def last_within(limit: float, dtype: np.dtype[Any]) -> float:
    """The greatest time that is within `limit` once both are rounded to `dtype`."""
    if dtype.itemsize == 8 or limit >= float(np.finfo(dtype).max):
        return limit
    with np.errstate(all="ignore"):
        rounded = dtype.type(limit)
        middle = (float(rounded) + float(np.nextafter(rounded, dtype.type(math.inf)))) / 2
        if middle == math.inf:
            return float(rounded)
        return middle if dtype.type(middle) == rounded else math.nextafter(middle, 0)


def round_into(target: NDArray[Any], times: NDArray[np.float64]) -> None:
    try:
        copy_in_slices(target, times)
    except FloatingPointError:
        raise overflow(target.dtype) from None
