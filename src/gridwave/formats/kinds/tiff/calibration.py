"""The size and place of a pixel, as ImageJ and OME state them. Dots an inch are only for printers."""

import json
from typing import Any
from xml.etree import ElementTree

import numpy as np
from tifffile import TiffFile

from gridwave.formats.lazy import SizeError
from gridwave.formats.metadata import UNITS, as_record, calibrated, recorded_geometry, unit_symbol
from gridwave.grid.geometry import Geometry

_RECORD_TAG = 65483  # in the range that TIFF leaves for private use
_MICRONS = UNITS["um"].ome  # OME's default


def recorded(file: TiffFile, ndim: int) -> Geometry | None:
    """From our own record, if that has so many axes."""
    record = file.pages.first.tags.valueof(_RECORD_TAG)
    return recorded_geometry(json.loads(record), ndim) if str(record).startswith('{"format"') else None


def is_stated(file: TiffFile) -> bool:
    unit = unit_symbol((file.imagej_metadata or {}).get("unit"))
    return bool(unit or "PhysicalSizeX" in (file.ome_metadata or "") or file.pages.first.is_geotiff)


def read(file: TiffFile, ndim: int) -> Geometry | None:
    if geometry := recorded(file, ndim):
        return geometry
    if ndim not in (2, 3):
        return None
    try:
        if file.ome_metadata:
            return _of_ome(file.ome_metadata, "ZYX"[-ndim:])
        return _of_imagej(file, "zyx"[-ndim:]) if file.imagej_metadata else None
    except (ValueError, TypeError, ZeroDivisionError, ElementTree.ParseError) as error:
        raise SizeError(str(error)) from None


def _of_imagej(file: TiffFile, axes: str) -> Geometry | None:
    """Its origin is the pixel that lies at 0."""
    stated, tags = file.imagej_metadata or {}, file.pages.first.tags
    sizes = {"z": abs(float(stated.get("spacing", 1)))}
    for axis in "yx":
        pixels, length = tags.valueof(f"{axis.upper()}Resolution", (1, 1))
        sizes[axis] = length / pixels
    origin = [-float(stated.get(f"{axis}origin", 0)) * sizes[axis] for axis in axes]
    units = [stated.get(f"{axis}unit", stated.get("unit")) for axis in axes]
    return calibrated([sizes[axis] for axis in axes], origin, units)


def _of_ome(xml: str, axes: str) -> Geometry | None:
    pixels = ElementTree.fromstring(xml).find(".//{*}Pixels")
    if pixels is None or "PhysicalSizeX" not in pixels.attrib:
        return None
    if missing := [axis for axis in axes if f"PhysicalSize{axis}" not in pixels.attrib]:
        raise ValueError(f"it gives no size along {missing[0]}")
    sizes = [float(pixels.attrib[f"PhysicalSize{axis}"]) for axis in axes]
    return calibrated(
        sizes, [0] * len(axes), [pixels.get(f"PhysicalSize{axis}Unit", _MICRONS) for axis in axes]
    )


def options(geometry: Geometry, is_ome: bool) -> dict[str, Any]:
    """Those of `tifffile.imwrite`. Neither knows directions, so our own record goes beside."""
    axes = "zyx"[-len(geometry.spacing) :]
    sizes = dict(zip(axes, geometry.spacing, strict=True))
    found: dict[str, Any] = {"extratags": [(_RECORD_TAG, "s", 0, json.dumps(as_record(geometry)), True)]}
    if is_ome:
        unit = UNITS[geometry.unit].ome if geometry.unit in UNITS else "pixel"
        found["metadata"] = {f"PhysicalSize{axis.upper()}": size for axis, size in sizes.items()}
        found["metadata"] |= {f"PhysicalSize{axis.upper()}Unit": unit for axis in axes}
        return found
    unit = "micron" if geometry.unit == "um" else geometry.unit or "pixel"
    stated = {"unit": unit.encode("unicode_escape").decode()}
    origin = dict(zip(axes, (-geometry.affine[-2::-1, -1] / geometry.spacing).tolist(), strict=True))
    found["metadata"] = stated | {f"{axis}origin": at for axis, at in origin.items() if at}
    found["metadata"] |= {"spacing": sizes["z"]} if "z" in sizes else {}
    # A resolution is a fraction of two 32-bit numbers.
    found["resolution"] = tuple(np.clip([1 / sizes["x"], 1 / sizes["y"]], 2.0**-31, 2.0**31).tolist())
    return found
