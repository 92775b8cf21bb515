"""The public `read` and `write`."""

import operator
import os
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gridwave.errors import InputError
from gridwave.formats.colours import is_colour
from gridwave.formats.grids import check_hints, open_grid
from gridwave.formats.kind import Hints, Layer
from gridwave.formats.lazy import ArrayGrid, check_grid
from gridwave.formats.quantities import declared, metres_in
from gridwave.formats.saving import Outputs
from gridwave.grid.geometry import Geometry


class Raster(NamedTuple):
    """What a file holds. `values` is masked if it declares no-data, and `geometry` None if it has none."""

    values: NDArray[Any]
    geometry: Geometry | None


def read(
    path: str | os.PathLike[str],
    *,
    time: int | None = None,
    channel: int | None = None,
    shape: Sequence[int] | None = None,
    dtype: DTypeLike | None = None,
) -> Raster:
    """Read a grid file of any format that the commands take, with its geometry.

    `time` and `channel` pick from a file that has several. `shape` and `dtype` describe a raw file. A colour
    is a record of ``r``, ``g``, ``b`` and ``a``. A declared scale and offset are applied. Whatever had to be
    guessed is a warning, and a bad file raises ValueError.
    """
    hints = Hints(
        None if shape is None else tuple(map(operator.index, shape)),
        None if dtype is None else np.dtype(dtype),
        *(None if index is None else operator.index(index) for index in (time, channel)),  # type: ignore[arg-type]
    )
    grid = open_grid(Path(path), hints)
    check_hints(hints, {Path(path): grid})
    _warn(grid.notes)
    metres = metres_in(grid.value_unit)
    if metres not in (None, 1) and grid.geometry and metres != metres_in(grid.geometry.unit):
        _warn([f"{path}: its values are in {grid.value_unit}: for metres, multiply them by {metres:.10g}"])
    return Raster(declared(grid).load(), grid.geometry)


def write(path: str | os.PathLike[str], values: ArrayLike, geometry: Geometry | None = None) -> None:
    """Write a grid, whole or not at all, in the format that the name gives.

    The values stay exact, and masked cells are declared as no-data. What the format cannot keep is a warning.
    """
    array = np.asanyarray(values)
    check_grid("values", array.shape, array.dtype[0] if is_colour(array.dtype) else array.dtype)
    if is_colour(array.dtype) and Path(path).suffix.lower() != ".png":
        raise InputError(f"{path}: colours are written as .png only")
    if not isinstance(geometry, Geometry | None):
        raise TypeError(f"geometry must be a Geometry or None, not {type(geometry).__name__}")
    if geometry is not None and len(geometry.spacing) != array.ndim:
        raise InputError(f"geometry has {len(geometry.spacing)} axes, but values has {array.ndim}")
    nodata = None
    if np.ma.isMaskedArray(array):
        nodata = _spare_value(array) if array.dtype.kind in "iuf" else None
        array = np.ma.filled(array, nodata or 0)
    notes: list[str] = []
    with Outputs(notes.append) as outputs:
        outputs.field(
            Path(path), Layer(ArrayGrid("values", array), geometry, nodata, was_masked=nodata is not None)
        )
    _warn(notes)


def _spare_value(array: NDArray[Any]) -> float:
    """One that no cell has, to stand for the masked ones. A file declares it as a float64."""
    if array.dtype.kind == "f":
        return np.nan
    limits, used = np.iinfo(array.dtype), np.ma.compressed(array)
    low, high = max(limits.min, -(2**53)), min(limits.max, 2**53)
    if not (used == (usual := low or high)).any():
        return usual
    spare = np.setdiff1d(np.arange(low, min(high, low + used.size) + 1, dtype=array.dtype), used)
    if not spare.size:
        raise InputError(
            f"values takes every {array.dtype}, so none is left to mark no-data: use a wider type"
        )
    return int(spare[-1])


def _warn(notes: Iterable[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)
