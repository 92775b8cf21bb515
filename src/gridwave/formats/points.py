"""Files of points, such as sources: CSV or GeoJSON."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.degrees import WGS84, is_on_earth, reproject, wrapped
from gridwave.formats.lazy import LazyGrid
from gridwave.formats.point_files import Listing, read_csv, read_geojson
from gridwave.formats.text import NUMBER, as_number, naming, quoted, text_of
from gridwave.grid.geometry import Geometry, is_geographic

_MOST_LABEL = 2**53
_NAMES_SHOWN = 5


class Points(NamedTuple):
    coordinates: NDArray[np.float64]  # a row a point: in the grid's own world, or else a cell's indices
    in_world: bool
    labels: NDArray[np.int64] | None
    places: list[str]  # where each stands in the file, for messages
    notes: list[str]


def read_points(path: Path, grid: LazyGrid, world: bool) -> Points:
    """GeoJSON is always in the world, and a CSV if `world` is true."""
    with text_of(path) as text:
        is_json = path.suffix.lower().endswith("json") or re.match(rb"\s*{", text) is not None
        listing = read_geojson(text, grid.ndim) if is_json else read_csv(text, grid.ndim, world)
        if not listing.rows:
            raise InputError("found no points")
        coordinates = np.array(listing.rows, np.float64)
        _refuse_rows(~np.isfinite(coordinates), listing, "expected finite numbers")
        labels = _labels(listing)
    world = world or is_json
    geometry = grid.required_geometry() if world else None
    with naming(path):
        if geometry is None:
            _refuse_rows(coordinates % 1 != 0, listing, "expected a cell's indices, unless `world` is given")
        elif listing.crs is not None:
            coordinates = _in_system(coordinates, listing, grid, geometry, is_json)
    places, notes = ([f"{path}: {text}" for text in texts] for texts in (listing.places, listing.notes))
    return Points(coordinates, world, labels, places, notes)


def _refuse_rows(wrong: NDArray[np.bool_], listing: Listing, rule: str) -> None:
    if wrong.any():
        row = int(wrong.nonzero()[0][0])
        found = ", ".join(f"{number:.10g}" for number in listing.rows[row])
        raise InputError(f"{listing.places[row]}: {rule}, found {found}")


def _in_system(
    points: NDArray[np.float64], listing: Listing, grid: LazyGrid, geometry: Geometry, is_json: bool
) -> NDArray[np.float64]:
    """Columns of longitude and latitude are on the grid's own ellipsoid, if it has such coordinates too."""
    if not is_on_earth(geometry):
        if not is_json:
            raise InputError(
                f"it has longitudes, but {grid.name} has no reference system: name the columns x and y"
            )
        return points
    source, target = str(listing.crs), str(geometry.crs)

    def moved(given: NDArray[np.float64]) -> NDArray[np.float64]:
        is_own = is_geographic(geometry) and not is_json
        return wrapped(given if is_own else reproject(given, source, target), geometry, grid.shape)

    def inside(found: NDArray[np.float64]) -> NDArray[np.bool_]:
        finite = np.asarray(np.isfinite(found).all(axis=1))
        cells = geometry.cell(np.where(finite[:, None], found, 0))
        return np.asarray(finite & ((cells >= 0) & (cells < grid.shape)).all(axis=1))

    found = moved(points)
    if (outside := ~inside(found)).any():
        swapped = outside & inside(moved(points[:, [1, 0, *range(2, grid.ndim)]]))
        _refuse_rows(
            swapped,
            listing,
            "the point is outside the grid, and its axes seem swapped: longitude or x comes first",
        )
        degrees = " in longitude and latitude" if source == WGS84 else ""
        _refuse_rows(outside, listing, f"the point is outside the grid: expected one on {grid.name}{degrees}")
    return found


def _labels(listing: Listing) -> NDArray[np.int64] | None:
    """Whole numbers as they are. If any is a name, all are, and are numbered as they first come."""
    if not any(listing.labels):
        return None
    for label, place in zip(listing.labels, listing.places, strict=True):
        if not label:
            raise InputError(f"{place}: expected a label, as other points have one")
    if not all(NUMBER.fullmatch(label) for label in listing.labels):
        numbers = {name: number for number, name in enumerate(dict.fromkeys(listing.labels), 1)}
        key = ", ".join(
            f"{number} is {quoted(name)}" for name, number in list(numbers.items())[:_NAMES_SHOWN]
        )
        more = ", and so on" if len(numbers) > _NAMES_SHOWN else ""
        listing.notes.append(f"its labels are names, so they are numbered as they come: {key}{more}")
        return np.array([numbers[name] for name in listing.labels], np.int64)
    labels = list(map(as_number, listing.labels, listing.places))
    for number, text, place in zip(labels, listing.labels, listing.places, strict=True):
        if not 1 <= number < _MOST_LABEL or number % 1:
            raise InputError(
                f"{place}: expected a label that is a whole number from 1 up, found {quoted(text)}"
            )
    return np.array(labels, np.int64)
