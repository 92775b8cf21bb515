"""From the coordinates of a listing to the cells of a grid."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, require_extra
from gridwave.formats.degrees import WGS84, is_on_earth, reproject, wrapped
from gridwave.formats.lazy import Shape
from gridwave.formats.metadata import UNITS
from gridwave.formats.places.listing import Feature, Frame, Listing
from gridwave.formats.text import Note, counted
from gridwave.grid.geometry import Geometry, cell_size, reference_system

_FAR = 2**62  # the index of a point that has no place in the grid's system


def with_labels(listing: Listing, ndim: int) -> Listing:
    """In a file with no heading, a number more than the grid has axes is a label."""
    if not listing.is_headless:
        return listing
    first = listing.features[0]
    if len(first.shape) == ndim:
        return listing
    if len(first.shape) != ndim + 1 or first.name:
        raise InputError(
            f"{first.where}: expected {ndim} coordinates and maybe a label, found "
            f"{counted(len(first.shape), 'number')}: name the columns in a first line, such as x,y,label"
        )
    labelled = replace(listing, features=[])
    for (*point, label), _, where in listing.features:
        if not label >= 1 or label % 1:
            raise InputError(f"{where}: expected a label that is a whole number from 1 up, found {label:g}")
        labelled.add(point, label, where)
    return labelled


def indices(listing: Listing, ndim: int, geometry: Geometry | None, note: Note) -> NDArray[np.int64]:
    """The cell of each point of a file that holds no points of the world."""
    points = listing.features
    if listing.frame is Frame.AXES and len(points[0].shape) != ndim:
        raise InputError(
            f"expected an index for each of the grid's {ndim} axes, found {len(points[0].shape)}"
        )
    given = _coordinates(points, ndim)
    if listing.frame is Frame.XYZ or listing.is_headless:
        _refuse(given % 1 != 0, points, "expected a cell's indices, unless `world` is given")
    if listing.frame is Frame.XYZ and ndim > 1:
        note("without `world` it holds indices, of which x is the last axis and y the one before")
    if listing.frame is Frame.IMAGEJ:
        given[:, :2] = _in_pixels(given[:, :2], geometry, note) - listing.has_areas / 2
        given[:, 2:] -= 1
    cells = np.floor(np.clip(given + 0.5, -_FAR, _FAR)).astype(np.int64)
    return cells if listing.frame is Frame.AXES else cells[:, ::-1]


def _in_pixels(points: NDArray[np.float64], geometry: Geometry | None, note: Note) -> NDArray[np.float64]:
    """Fiji measures in the unit of a calibrated image. It reads no size from a GeoTIFF."""
    if geometry is None or geometry.crs is not None:
        return points
    if geometry.affine[:2, -1].any():
        raise InputError(
            "Fiji's X and Y depend on the origin that it gave the image, and the grid's is not 0: "
            "remove the scale and the origin in Fiji, measure again, and name the columns column,row"
        )
    note(f"it is read as Fiji's table, measured on an image with the grid's cells of {cell_size(geometry)}")
    return points / geometry.spacing[:-3:-1][: points.shape[1]]


def system_of(listing: Listing, geometry: Geometry, is_geojson: bool, note: Note) -> str | None:
    """The reference system to convert from, or None if the coordinates are the grid's as they are."""
    if listing.crs is None or is_on_earth(geometry):
        return listing.crs
    if listing.crs != WGS84:
        name = reference_system(listing.crs).name
        note(f"it is in {name!r}, and the grid, which has no reference system, is taken to be so too")
    elif not is_geojson:  # GeoJSON has no way to say that it holds a robot's or a scan's own points
        raise InputError("it has longitudes, but the grid has no reference system: name the columns x and y")
    return None


def world_points(
    points: list[Feature], listing: Listing, crs: str | None, shape: Shape, geometry: Geometry
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """The points in the grid's own world, and their cells."""
    given = _coordinates(points, len(shape))
    if listing.signs:
        given *= listing.signs[: len(shape)]
    if listing.unit in UNITS and geometry.unit in UNITS:
        given *= UNITS[listing.unit].metres / UNITS[geometry.unit].metres

    def placed(
        given: NDArray[np.float64],
    ) -> tuple[NDArray[np.float64], NDArray[np.int64], NDArray[np.bool_]]:
        found = wrapped(given if crs is None else reproject(given, crs, str(geometry.crs)), geometry, shape)
        finite = np.isfinite(found).all(axis=1, keepdims=True)
        cells = np.where(finite, geometry.cell(np.where(finite, found, 0)), _FAR)
        return found, cells, np.asarray(((cells >= 0) & (cells < shape)).all(axis=1))

    found, cells, inside = placed(given)
    if not inside.all() and len(shape) > 1 and listing.unit is None:
        if (swapped := placed(given[:, [1, 0, *range(2, len(shape))]])[2]).sum() > inside.sum():
            rule = "the point is outside the grid, and its axes seem swapped: longitude or x comes first"
            _refuse(swapped & ~inside, points, rule)
        if crs == WGS84:
            _refuse(abs(given[:, :2]) > (360, 90), points, "expected longitude and latitude, in degrees")
    return found, cells


def covered(figure: Feature, crs: str | None, shape: Shape, geometry: Geometry) -> NDArray[np.int64]:
    """The cells of a line or a polygon."""
    require_extra("geo", "placing lines and polygons", "rasterio")
    from gridwave.formats.places.figures import cells_of

    if len(shape) != 2:
        raise InputError(f"{figure.where}: a line or a polygon needs a grid of 2 axes, not {len(shape)}")
    cells = cells_of(figure.shape, crs, shape, geometry)
    if cells is None:
        degrees = ": expected longitude and latitude, in degrees" if crs == WGS84 else ""
        raise InputError(f"{figure.where}: it reaches past what the grid's reference system covers{degrees}")
    return cells


def _coordinates(points: list[Feature], ndim: int) -> NDArray[np.float64]:
    """A row a point. A height is passed over on a plane."""
    if short := next((point for point in points if len(point.shape) < ndim), None):
        raise InputError(f"{short.where}: expected {ndim} coordinates, found {len(short.shape)}")
    given = np.array([point.shape[:ndim] for point in points], np.float64).reshape(-1, ndim)
    _refuse(~(abs(given) < 1e100), points, "expected finite numbers")
    return given


def _refuse(wrong: NDArray[np.bool_], points: list[Feature], rule: str) -> None:
    if wrong.any():
        point = points[int(wrong.nonzero()[0][0])]
        raise InputError(f"{point.where}: {rule}, found {', '.join(f'{x:.10g}' for x in point.shape)}")
