"""The public `write`."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.colours import is_colour
from gridwave.formats.kind import Layer
from gridwave.formats.lazy import ArrayGrid, LazyGrid, check_grid
from gridwave.formats.raster import Raster
from gridwave.formats.routes import Backdrop, Routes
from gridwave.formats.saving import drafts
from gridwave.formats.views import array_of, as_lazy
from gridwave.grid.geometry import Geometry
from gridwave.grid.route import Route, Trip

if TYPE_CHECKING:
    from gridwave.measure.map import Map
    from gridwave.measure.plan import Plan


def write(
    path: str | os.PathLike[str],
    values: Any,  # noqa: ANN401
    geometry: "Geometry | Raster | Map | None" = None,
) -> None:
    """Write a grid, routes or a table, whole or not at all, in the format that the name gives.

    Parameters
    ----------
    values : array, Raster, Route, list of routes, or dict
        A grid's values stay exact, and its masked cells are declared as no-data. Routes, which may be those
        of `Map.routes`, go to CSV, GeoJSON, PNG, or a maze of text, which the path ``-`` prints. A dict goes
        to JSON, or if it holds columns, to CSV.
    geometry : Geometry, Raster or Map, optional
        Where the cells lie. With one, a CSV of routes holds points of the world. A picture of routes is drawn
        on the Map, or on the Raster's passable cells.

    What the format cannot keep is a warning.
    """
    plan: Plan | None = getattr(geometry, "_plan", None)
    place = plan.geometry if plan else geometry.geometry if isinstance(geometry, Raster) else geometry
    if not isinstance(place, Geometry | None):
        raise TypeError(
            f"geometry must be a Geometry, a Raster, a Map or None, not {type(geometry).__name__}"
        )
    with drafts() as files:
        if isinstance(values, Mapping):
            files.table(Path(path), values)
        elif (trips := _as_trips(values)) is not None:
            files.routes(Path(path), _routes(trips, place, plan, geometry))
        elif isinstance(values, Raster):
            grid = values.values
            layer = _layer(
                path, grid.load() if isinstance(grid, LazyGrid) else grid, place or values.geometry
            )
            unit = values._stored.value_unit if values._stored and values._rule is None else None
            files.field(Path(path), replace(layer, value_unit=unit))
        else:
            files.field(Path(path), _layer(path, values, place))


def _as_trips(values: object) -> list[Trip] | None:
    listed = [values] if isinstance(values, Route | Trip | None) else values
    if not isinstance(listed, list | tuple) or not listed:
        return None
    if not all(isinstance(item, Route | Trip | None) for item in listed):
        return None
    return [item if isinstance(item, Trip) else Trip(None, None, item) for item in listed]


def _routes(trips: list[Trip], geometry: Geometry | None, plan: "Plan | None", given: object) -> Routes:
    if plan is not None:
        return Routes(trips, plan.shape, geometry, plan.unit, lambda: _backdrop(plan))
    if isinstance(given, Raster):
        return Routes(trips, as_lazy(given.values, "the raster").shape, geometry, None, lambda: _plain(given))
    cells = [trip.route.cells for trip in trips if trip.route is not None]
    ndim = 2 if geometry is None else len(geometry.spacing)
    shape = tuple((np.concatenate(cells).max(axis=0) + 1).tolist()) if cells else (1,) * ndim
    return Routes(trips, shape, geometry, None, lambda: _plain(Raster(np.ones(shape, bool), None)))


def _plain(raster: Raster) -> Backdrop:
    """A Raster's passable cells. A maze of characters is shown as it is."""
    grid = as_lazy(raster.values, "the raster")
    mask = grid if grid.dtype.kind == "b" else as_lazy(raster.passable().values, "passable")
    values = raster._ruled or grid
    shown = values if values.dtype.kind == "U" else mask
    return Backdrop(shown, np.ma.filled(array_of(mask), False), None, None)


def _backdrop(plan: "Plan") -> Backdrop:
    """A picture shows the costs under the routes, or else the heights above the lowest."""
    mask, shading = plan.mask, None
    if plan.is_timed:
        terrain = plan.terrain
        shading = terrain.cost
        if shading is None and terrain.elevation is not None:
            shading = np.zeros(plan.shape, np.float32)
            np.subtract(terrain.elevation, terrain.elevation[mask].min(), out=shading, where=mask)
    grid = ArrayGrid("passable", mask) if plan.layers is None else plan.layers.values
    return Backdrop(grid, mask if plan.floor is None else plan.floor, shading, plan.ruler.sides)


def _layer(path: str | os.PathLike[str], values: object, geometry: Geometry | None) -> Layer:
    array = np.asanyarray(values)
    check_grid("values", array.shape, array.dtype[0] if is_colour(array.dtype) else array.dtype)
    if is_colour(array.dtype) and Path(path).suffix.lower() != ".png":
        raise InputError(f"{path}: colours are written as .png only")
    if geometry is not None and len(geometry.spacing) != array.ndim:
        raise InputError(f"geometry has {len(geometry.spacing)} axes, but values has {array.ndim}")
    nodata: float | None = None
    if array.dtype.kind == "b" and np.ma.is_masked(array):
        nodata = False  # In a file that has no mask, any spare value would be read as true.
        if Path(path).suffix.lower() in (".tif", ".tiff", ".asc", ".zarr"):
            array = array.astype(np.uint8)
    if np.ma.isMaskedArray(array):
        nodata = _spare_value(array) if array.dtype.kind in "iuf" else nodata
        array = np.ma.filled(array, nodata or 0)
    return Layer(ArrayGrid("values", array), geometry, nodata, was_masked=nodata is not None)


def _spare_value(array: NDArray[Any]) -> float:
    """A value that no cell has, to stand for the masked ones. A file declares it as a float64."""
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
