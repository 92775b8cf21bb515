"""The attributes of the CF conventions (cfconventions.org), as xarray and GDAL put them on a Zarr array."""

import base64
import struct
from pathlib import Path
from typing import Any

import numpy as np

from gridwave.errors import InputError
from gridwave.formats.lazy import SizeError

_PROJECTIONS = ("grid_mapping", "_CRS", "crs", "crs_wkt", "proj:code", "proj:wkt2", "spatial:transform")


def refuse_projection(attributes: dict[str, Any]) -> None:
    stated = [name for name in _PROJECTIONS if name in attributes]
    if stated or "spatial_ref" in str(attributes.get("coordinates")):
        name = stated[0] if stated else "spatial_ref"
        raise SizeError(
            f"its projection ({name}) is read only from a GeoTIFF, which gdal_translate makes of it"
        )


def scaling(path: Path, attributes: dict[str, Any]) -> tuple[float, float]:
    if "_Unsigned" in attributes:
        raise InputError(
            f"{path}: its attribute _Unsigned is not read: save it in the type that it stands for"
        )
    return float(attributes.get("scale_factor", 1)), float(attributes.get("add_offset", 0))


def unit(attributes: dict[str, Any]) -> str | None:
    """That of its values. Some programs list the units of the axes under this name."""
    return stated if isinstance(stated := attributes.get("units"), str) else None


def missing(attributes: dict[str, Any]) -> list[Any]:
    """The values that stand for no data. In Zarr 3, xarray stores a float's eight bytes in base64."""
    fill = attributes.get("_FillValue")
    if isinstance(fill, str) and fill.endswith("="):
        (fill,) = struct.unpack("<d", base64.b64decode(fill))
    return [fill, *np.ravel(attributes.get("missing_value", [])).tolist()]
