"""Writing TIFF: for ImageJ if it can hold the values, as OME on request, as GeoTIFF if there is a place."""

from pathlib import Path
from typing import Any

import numpy as np
import tifffile

from gridwave.errors import InputError, require_extra
from gridwave.formats.kind import Layer, image_shape
from gridwave.formats.kinds.raw import write_cells
from gridwave.formats.kinds.tiff import calibration, geo
from gridwave.formats.lazy import Shape
from gridwave.formats.metadata import is_upright
from gridwave.grid.geometry import Geometry
from gridwave.grid.options import Progress

_EXACT_IN_FLOAT32 = 1 << 24
_CLASSIC_TIFF_BYTES = 2**32 - 2**25  # past this, ImageJ wants one page header and then all the pixels
_IMAGEJ_TYPES = ("uint8", "uint16", "int16", "float32")
_OME_TYPES = (*_IMAGEJ_TYPES, "int8", "int32", "uint32", "float64")
_NODATA_TAG = 42113


def _asks_for_ome(path: Path) -> bool:
    return path.stem.lower().endswith(".ome")


def _is_geotiff(path: Path, geometry: Geometry | None) -> bool:
    return geo.is_for(geometry) and not _asks_for_ome(path)


def companions(path: Path) -> list[Path]:
    """GDAL would apply them to the new file. A world file is left, since a namesake may own it."""
    return [path.with_name(path.name + ending) for ending in (".aux.xml", ".msk", ".ovr")]


def notes_on_place(path: Path, geometry: Geometry | None) -> list[str]:
    found = () if _is_geotiff(path, geometry) else geo.world_files(path)
    return [f"it is no GeoTIFF, so {other}, which was there before, will place it" for other in found[:1]]


def check(path: Path, shape: Shape, geometry: Geometry | None) -> None:
    image_shape("a TIFF", shape)
    if _is_geotiff(path, geometry):
        require_extra("geo", "writing GeoTIFF", "rasterio", "pyproj")


def keeps_unit(path: Path, geometry: Geometry | None) -> bool:
    """Whether the file can declare the unit of its values."""
    return _is_geotiff(path, geometry)


def write(path: Path, layer: Layer, progress: Progress | None) -> list[str]:
    grid, geometry = layer.grid, layer.geometry
    is_geo = _is_geotiff(path, geometry)
    dtype, notes = _stored_type(layer, is_geo), []
    if dtype.kind == "f" == grid.dtype.kind and dtype.itemsize < grid.dtype.itemsize:
        notes.append("the times are rounded to float32")
    is_large = grid.size * dtype.itemsize > _CLASSIC_TIFF_BYTES
    if is_geo and (layer.tiled or is_large or dtype.name not in _IMAGEJ_TYPES):
        geo.write_tiled(path, layer, dtype, progress)
        return notes
    shape = image_shape("a TIFF", grid.shape)
    if geometry is not None and len(shape) != grid.ndim:
        notes.append("a TIFF holds the geometry of 2 or 3 axes only")
    geometry = geometry if not is_geo and len(shape) == grid.ndim else None
    options = _options(layer, geometry, dtype, _asks_for_ome(path), is_large)
    axes = "ZYX"[-len(shape) :]
    if options["imagej"]:  # tifffile would take a last side of 1 for the samples of a pixel
        shape, axes = (*shape, 1), f"{axes}S"
    options["metadata"]["axes"] = axes
    place = tifffile.imwrite(
        path, shape=shape, dtype=dtype, photometric="minisblack", returnoffset=True, **options
    )
    assert place is not None
    with path.open("r+b") as file:
        write_cells(file, place[0], grid, dtype, progress)
    if is_geo:
        geo.place(path, layer)
    elif geometry is not None and not is_upright(geometry):
        notes.append(
            "this TIFF holds no direction or reference system, so only gridwave will find them in it"
        )
    return notes


def _options(
    layer: Layer, geometry: Geometry | None, dtype: np.dtype[Any], wants_ome: bool, is_large: bool
) -> dict[str, Any]:
    is_imagej = dtype.name in _IMAGEJ_TYPES and not wants_ome
    is_ome = not is_imagej and dtype.name in _OME_TYPES and (wants_ome or geometry is not None)
    if wants_ome and not is_ome:
        raise InputError(f"OME-TIFF holds no {dtype}: write .tif")
    options = {"metadata": {}, "extratags": []} if geometry is None else calibration.options(geometry, is_ome)
    if layer.was_masked:
        options["extratags"].append((_NODATA_TAG, "s", 0, str(layer.nodata), True))
    if is_imagej and layer.largest is not None:
        # ImageJ adds this to the values, but not to the range shown.
        zero = 1 << 15 if dtype == np.int16 else 0
        options["metadata"] |= {"min": zero, "max": zero + max(float(layer.largest), 0)}
    return options | {"imagej": is_imagej, "ome": is_ome, "truncate" if is_imagej else "bigtiff": is_large}


def _stored_type(layer: Layer, is_geo: bool) -> np.dtype[Any]:
    """For a field, the smallest of ImageJ's types that keeps its whole numbers exact; float32 for times."""
    dtype, largest = layer.grid.dtype, layer.largest
    if largest is None:
        return np.dtype({"?": "u1", "e": "f4"}.get(dtype.char, dtype))
    if dtype.kind != "f":
        for whole in (np.uint8, np.uint16) if layer.is_labels else (np.int16,):
            if largest <= np.iinfo(whole).max:
                return np.dtype(whole)
    if largest <= (float(np.finfo(np.float32).max) if dtype.kind == "f" else _EXACT_IN_FLOAT32):
        return np.dtype(np.float32)
    if is_geo:
        return dtype
    if dtype.kind == "f":
        raise InputError(f"a TIFF for ImageJ holds float32, which {largest:g} exceeds: write .npy")
    raise InputError(
        f"a TIFF for ImageJ keeps whole numbers exact up to {_EXACT_IN_FLOAT32:,}, "
        f"and the result reaches {largest:,}: write .npy"
    )
