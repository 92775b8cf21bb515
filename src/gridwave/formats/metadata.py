"""What formats share: units of length, and our own record of a geometry that a format cannot state."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gridwave.formats.lazy import SizeError
from gridwave.grid.geometry import Geometry, aligned, from_json, to_json

RECORD = "gridwave_raster"
RECORD_FORMAT = 1
FIELD_RECORD = "gridwave"  # the attribute of a field, which says what it was made from


class Unit(NamedTuple):
    metres: float
    name: str  # in OME-Zarr
    ome: str  # in OME's XML
    others: tuple[str, ...] = ()


UNITS = {
    "km": Unit(1e3, "kilometer", "km", ("kilometre",)),
    "m": Unit(1, "meter", "m", ("metre",)),
    "dm": Unit(1e-1, "decimeter", "dm", ("decimetre",)),
    "cm": Unit(1e-2, "centimeter", "cm", ("centimetre",)),
    "mm": Unit(1e-3, "millimeter", "mm", ("millimetre",)),
    "um": Unit(1e-6, "micrometer", "\u00b5m", ("micron", "micrometre", "\u03bcm", "\\u00b5m")),
    "nm": Unit(1e-9, "nanometer", "nm"),
    "angstrom": Unit(1e-10, "angstrom", "\u00c5", ("\u00e5", "\\u00c5")),
    "pm": Unit(1e-12, "picometer", "pm"),
    "inch": Unit(0.0254, "inch", "in", ("inche",)),
    "ft": Unit(0.3048, "foot", "ft", ("feet",)),
}


def unit_symbol(spelt: object) -> str | None:
    """One spelling for each unit, so that files of different formats agree. A pixel is no unit."""
    word = str(spelt or "").strip().lower().removesuffix("s")
    for symbol, unit in UNITS.items():
        if word in (symbol, unit.name, unit.ome, *unit.others):
            return symbol
    shown = "".join(filter(str.isprintable, str(spelt)))[:20]
    return None if word in ("", "pixel", "px", "voxel") else shown


def common_unit(units: Sequence[object]) -> tuple[str | None, list[float]]:
    """The last unit that an axis states, and the factor that takes each axis to it."""
    symbols = list(map(unit_symbol, units))
    unit = next(filter(None, reversed(symbols)), None)
    factors = {other: UNITS[other].metres / UNITS[unit].metres for other in UNITS if unit in UNITS}
    for other in symbols:
        if other != unit and other not in factors:
            raise SizeError(f"one axis is in {unit}, and another {f'in {other}' if other else 'has no unit'}")
    return unit, [factors.get(other or "", 1) for other in symbols]


def calibrated(sizes: Sequence[float], origin: Sequence[float], units: Sequence[object]) -> Geometry | None:
    """From each axis's size, first centre and unit. Bare ones say nothing."""
    unit, factors = common_unit(units)
    if unit is None and set(sizes) == {1} and not any(origin):
        return None
    return aligned(np.multiply(sizes, factors).tolist(), np.multiply(origin, factors).tolist(), unit)


def world_axes(geometry: Geometry) -> list[int] | None:
    """The one that each axis of the array runs along, if they, the cell's size and the origin say all."""
    signs = np.sign(geometry.affine[:-1, :-1])
    axes: list[int] = signs.argmax(axis=0).tolist()
    return axes if geometry.crs is None and np.array_equal(signs, np.eye(len(signs))[:, axes]) else None


def is_upright(geometry: Geometry) -> bool:
    """Whether the size of a cell and the first centre say all of it."""
    return world_axes(geometry) == list(reversed(range(len(geometry.spacing))))


def has_record(store: Path, name: str) -> bool:
    """Whether a Zarr array has this attribute, told without Zarr, and however damaged the rest is."""
    metadata = store / "zarr.json"
    return metadata.is_file() and f'"{name}":'.encode() in metadata.read_bytes()


def as_record(geometry: Geometry | None, nodata: float | None = None) -> dict[str, Any]:
    """JSON, in which NaN is no number, so `nodata` is text."""
    declared = {} if nodata is None else {"nodata": str(nodata)}
    return {"format": RECORD_FORMAT, "geometry": geometry and to_json(geometry), **declared}


def recorded_geometry(record: Mapping[str, Any] | None, ndim: int) -> Geometry | None:
    if not record or not record.get("geometry"):
        return None
    if record["format"] != RECORD_FORMAT:
        raise ValueError(f"its geometry is in format {record['format']}, of a later gridwave")
    geometry = from_json(record["geometry"])
    return geometry if len(geometry.spacing) == ndim else None
