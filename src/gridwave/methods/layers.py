"""Arrays with a number for each cell, such as costs, in the form that the kernels read."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError
from gridwave.grid.arrays import Mask, check_shape, unmasked
from gridwave.methods._graph import LAYER_TYPES, value_range

SLICE = 1 << 22  # cells in one pass over an array, between two chances for Ctrl-C


def slices(size: int) -> Iterator[slice]:
    return (slice(start, min(start + SLICE, size)) for start in range(0, size, SLICE))


def as_layer(value: ArrayLike, passable: Mask, name: str, copy: bool) -> tuple[NDArray[Any], Mask]:
    """The layer, with no copy unless one is asked for or needed, and `passable` less its masked cells."""
    array, masked = unmasked(value, name)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, found {array.dtype}")
    check_shape(array, passable.shape, name)
    if masked is not None:
        passable = np.logical_and(passable, ~masked, order="C")
    wider = (np.dtype(code) for code in LAYER_TYPES if np.can_cast(array.dtype, code))
    dtype = next(wider, np.dtype(np.float64))
    is_same_type = array.dtype == dtype and array.dtype.char == dtype.char  # long double may equal float64
    if not copy and is_same_type and array.flags.c_contiguous and array.flags.aligned:
        return array, passable
    layer = np.empty(array.shape, dtype)
    try:
        copy_in_slices(layer, array)
    except FloatingPointError:
        raise InputError(f"{name} holds a number that is too large for float64") from None
    return layer, passable


def copy_in_slices(target: NDArray[Any], source: NDArray[Any]) -> None:
    """``target[...] = source``, in parts that Ctrl-C can wait for. Overflow is a FloatingPointError."""
    if target.size <= SLICE:
        with np.errstate(all="ignore", over="raise"):
            target[...] = source
        return
    axis = next(axis for axis, side in enumerate(target.shape) if side > 1)
    for halves in zip(np.array_split(target, 2, axis), np.array_split(source, 2, axis), strict=True):
        copy_in_slices(*halves)


def extremes(layer: NDArray[Any], passable: Mask) -> tuple[float, float]:
    """The least and the greatest value of a passable cell, or zeros if there is none. NaN counts as -inf."""
    values, is_open = layer.reshape(-1), passable.reshape(-1).view(np.uint8)
    ranges = [value_range(values[part], is_open[part]) for part in slices(layer.size)]
    least = min((low for low, _ in ranges), default=math.inf)
    greatest = max((high for _, high in ranges), default=-math.inf)
    return (least, greatest) if least <= greatest else (0.0, 0.0)
