"""Grids stored as Zarr 2, Zarr 3 or OME-Zarr."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Any, cast

import numpy as np
import zarr
from numpy.typing import NDArray
from zarr.codecs import BloscCodec
from zarr.storage import LocalStore

from gridwave.errors import InputError, UnusedArgumentError, require_extra
from gridwave.formats.kind import Hints, Layer, check_axes, pick
from gridwave.formats.kinds import cf
from gridwave.formats.kinds.decoding import decoding
from gridwave.formats.kinds.ome_zarr import Level, axis_names, image_attributes, levels, role_of
from gridwave.formats.lazy import Box, LazyGrid, NoData, Shape, check_grid, sides
from gridwave.formats.memory import require_memory
from gridwave.formats.metadata import (
    FIELD_RECORD,
    RECORD,
    as_record,
    has_record,
    recorded_geometry,
    world_axes,
)
from gridwave.formats.table import has_zarr_metadata
from gridwave.grid.geometry import Geometry
from gridwave.grid.options import Progress

PICKED = ("time", "channel")
_CHUNK_CELLS = 1 << 20


class ZarrGrid(LazyGrid):
    """The spatial axes of a stored array. `picks` has the index to take on each other axis."""

    def __init__(self, path: Path, array: "zarr.Array[Any]", picks: dict[int, int]) -> None:
        def spatial(shape: Shape) -> Shape:
            return tuple(side for axis, side in enumerate(shape) if axis not in picks)

        check_grid(str(path), spatial(array.shape), array.dtype)
        _check_chunks(path, array)
        self.path, self.array, self.picks, self.chunks = path.resolve(), array, picks, spatial(array.chunks)
        super().__init__(str(path), spatial(array.shape), array.dtype.newbyteorder("="), self.chunks)

    def read(self, box: Box) -> NDArray[Any]:
        if not self.path.is_dir():  # Zarr would read the fill value instead
            raise InputError(f"{self.path}: no such folder; every worker must see the input at this path")
        parts = iter(box)
        key = tuple(
            self.picks[axis] if axis in self.picks else next(parts) for axis in range(self.array.ndim)
        )
        with decoding(self.name, "Zarr chunk"):
            return np.asarray(self.array[key], self.dtype)


@contextmanager
def strict_metadata() -> Iterator[None]:
    """Raise `Warning` for damage that some versions would only warn of, and then misread."""
    with warnings.catch_warnings():
        warnings.filterwarnings("error", ".*stored chunk shape")  # a side of 0, in a newer Zarr
        warnings.filterwarnings("error", ".*out-of-bound Python integers")  # a fill value, in NumPy 1
        yield


def read(path: Path, hints: Hints) -> LazyGrid:
    """An array, the only array of a group, or the full resolution of an OME-Zarr image."""
    if not has_zarr_metadata(path):
        raise InputError(f"{path}: not a Zarr array: it holds no zarr.json, .zarray or .zgroup")
    with decoding(str(path), "Zarr metadata"), strict_metadata():
        array, level = _find_array(path)
        attributes: Any = array.attrs.asdict()
        if isinstance(field := attributes.get("gridwave"), dict) and field.get("complete") is False:
            raise InputError(
                f"{path} is an unfinished field: run the command that began it again to finish it"
            )
        names = getattr(array.metadata, "dimension_names", None) or attributes.get("_ARRAY_DIMENSIONS")
        roles = level.roles(array.ndim) if level else list(map(role_of, names or [None] * array.ndim))
        grid = ZarrGrid(path, array, _picks(path, array.shape, roles, hints))
        record = attributes.get(RECORD) or {}
        with grid.sizing():
            grid.geometry = recorded_geometry(record, grid.ndim) or (level.geometry(roles) if level else None)
            cf.refuse_projection(attributes)
        grid.scaling, grid.value_unit = cf.scaling(path, attributes), cf.unit(attributes)
        is_xarrays = level is None and array.metadata.zarr_format == 2 and "_ARRAY_DIMENSIONS" in attributes
        missing = [record.get("nodata"), array.fill_value if is_xarrays else None, *cf.missing(attributes)]
        return reduce(NoData, [float(value) for value in missing if value is not None], cast(LazyGrid, grid))


def _picks(path: Path, shape: Shape, roles: list[str], hints: Hints) -> dict[int, int]:
    if len(roles) != len(shape):
        raise InputError(f"{path}: its metadata names {len(roles)} axes, but the array has {len(shape)}")
    if any(roles.count(role) > 1 for role in PICKED):
        raise InputError(f"{path} has the axes {', '.join(roles)}; expected at most one time and one channel")
    picks = {}
    for role, index in zip(PICKED, (hints.time, hints.channel), strict=True):
        if role in roles:
            picks[roles.index(role)] = pick(str(path), role, index, shape[roles.index(role)])
        elif index is not None:
            raise UnusedArgumentError(f"{path} has no {role} axis, so `{role}` does not apply", (role,))
    if len(picks) == len(shape):
        raise InputError(f"{path} has no spatial axis")
    return picks


def _check_chunks(path: Path, array: "zarr.Array[Any]") -> None:
    if not all(array.chunks):
        raise InputError(f"{path} has chunks of {sides(array.chunks)}, expected sides of at least 1")
    need = math.prod(array.chunks) * array.dtype.itemsize
    require_memory(need, f"{path}: decoding a chunk of {sides(array.chunks)} cells")


def _open(path: Path) -> "zarr.Array[Any] | zarr.Group":
    if (path / ".zarray").is_file() and b'"imagecodecs_' in (path / ".zarray").read_bytes():
        require_extra("images", f"the codec of {path}", "imagecodecs")
        from imagecodecs.numcodecs import register_codecs

        register_codecs(verbose=False)
    store = LocalStore(path.resolve(), read_only=True)  # a worker has another current folder
    node = zarr.open(store, mode="r", zarr_format=3 if (path / "zarr.json").is_file() else 2)
    if isinstance(node, zarr.Array) and node.metadata.zarr_format == 2 and _is_nested(path):
        metadata = replace(node.metadata, dimension_separator="/")
        return zarr.Array(zarr.AsyncArray(metadata, node.store_path))
    return node


def _is_nested(path: Path) -> bool:
    """OME-Zarr 0.2 keeps chunks in folders, and need not say so. Zarr would then read only the fill value."""
    first = next((child for child in path.iterdir() if child.name[0].isdecimal()), None)
    return first is not None and first.is_dir()


def _find_array(path: Path) -> "tuple[zarr.Array[Any], Level | None]":
    node = _open(path)
    if isinstance(node, zarr.Array):
        return node, _level_at(path.resolve())
    if found := levels(path, node.attrs.asdict()):
        folder = path / found[0].dataset["path"]
        if not has_zarr_metadata(folder) or not isinstance(array := _open(folder), zarr.Array):
            raise InputError(f"{path}: its full resolution, {folder}, is missing")
        return array, found[0]
    # A converted microscope file keeps its description in a group named OME, beside its images.
    members = sorted(child for child in path.iterdir() if child.name != "OME" and has_zarr_metadata(child))
    if len(members) != 1:
        names = ", ".join(child.name for child in members[:10]) or "nothing"
        raise InputError(f"{path} is a group that holds {names}: give the path of one array or image")
    return _find_array(members[0])


def _level_at(path: Path) -> Level | None:
    """An array that is given by its own path may still be one level of an image."""
    for folder in filter(has_zarr_metadata, path.parents[:2]):
        for level in levels(folder, _open(folder).attrs.asdict()):
            if folder / level.dataset["path"] == path:
                return level
    return None


def raster_attributes(geometry: Geometry | None, nodata: float | None = None) -> dict[str, Any]:
    """What a plain array needs for `read` to find its geometry again."""
    return {RECORD: as_record(geometry, nodata)}


def _is_image(path: Path) -> bool:
    return path.name.lower().endswith(".ome.zarr")


def check(path: Path, shape: Shape, geometry: Geometry | None) -> None:
    if _is_image(path):
        check_axes("OME-Zarr", shape, 2, 3, ".zarr")
    if has_record(path, FIELD_RECORD):
        raise InputError("it holds a field; it is left untouched: choose another output, or delete it")
    if path.exists() and (foreign := _foreign_part(path)):
        raise InputError(
            f"it is there already, and gridwave did not write {foreign}, so it is left untouched"
        )


def _foreign_part(path: Path) -> str | None:
    """A folder may hold anything, so only an empty one or what gridwave wrote is replaced."""
    if not path.is_dir():
        return "it"
    names = {child.name for child in path.iterdir() if "gridwave" not in child.name}
    for array, cells in ((path, "c"), (path / "0", "0")):
        if has_record(array, RECORD):
            added = names - {cells, "zarr.json"}
            return f"the {min(added)!r} in it" if added else None
    return "it" if names else None


def write(path: Path, layer: Layer, progress: Progress | None) -> list[str]:
    grid, geometry, is_image = layer.grid, layer.geometry, _is_image(path)
    if is_image:
        zarr.create_group(LocalStore(path), attributes=image_attributes(grid.ndim, geometry))
    array = zarr.create_array(
        LocalStore(path / "0" if is_image else path),
        shape=grid.shape,
        dtype=grid.dtype.str,  # NumPy has two types of some sizes, and Zarr knows only one
        chunks=grid.chunks or _chunks(grid.shape),
        compressors=BloscCodec(cname="lz4", clevel=1, shuffle="shuffle"),
        config={"write_empty_chunks": True},  # to look for them takes longer than to pack them
        fill_value=layer.nodata or 0,
        dimension_names=axis_names(grid.ndim, geometry) if is_image else None,
        attributes=raster_attributes(geometry, layer.nodata if layer.was_masked else None),
    )
    for box, cells in grid.parts(progress, array.chunks):
        array[box] = cells
    if is_image and geometry is not None and not world_axes(geometry):
        return ["OME-Zarr holds no direction or reference system, so only gridwave will find them in it"]
    return []


def _chunks(shape: Shape) -> Shape:
    chunks = list(shape)
    while math.prod(chunks) > _CHUNK_CELLS:
        longest = chunks.index(max(chunks))
        chunks[longest] = 1 << (chunks[longest] - 1).bit_length() - 1
    return tuple(chunks)
