"""GeoTIFF, through rasterio."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tifffile import TiffPage

from gridwave.errors import InputError, require_extra
from gridwave.formats.colours import is_colour
from gridwave.formats.kind import Hints, Layer, pick
from gridwave.formats.kinds.decoding import decoding
from gridwave.formats.lazy import UNPLACED, Box, LazyGrid, check_grid, masked_value
from gridwave.formats.memory import require_memory
from gridwave.formats.metadata import unit_symbol
from gridwave.formats.output import check_room
from gridwave.grid.geometry import Geometry, point_unit
from gridwave.grid.options import Progress

# Its transform takes (column, row) of a cell's corner, and ours (row, column) of its centre.
_TO_CORNERS = np.array([[0, 1, 0.5], [1, 0, 0.5], [0, 0, 1]])
_PLACING_TAGS = ("ModelPixelScaleTag", "ModelTiepointTag", "ModelTransformationTag")
_UNIT_KEY = "GRIDWAVE_UNIT"  # GeoTIFF has a unit only within a reference system
_PAGES_SEARCHED = 32  # for a mask, which follows its image or that image's overviews
_TILE = 256
_CACHE_BYTES = 1 << 25  # GDAL would take a twentieth of the machine's memory


def is_installed() -> bool:
    return find_spec("rasterio") is not None


def world_files(path: Path) -> tuple[Path, ...]:
    """GDAL places a TIFF by one of these, if it does not say itself where it lies."""
    names = [*map(path.with_suffix, (".tfw", ".TFW", ".wld")), path.with_name(f"{path.name}w")]
    return tuple(filter(Path.is_file, names))


def files_beside(path: Path) -> tuple[Path, ...]:
    """The files beside it in which GDAL looks for a place, no-data or a mask."""
    added = [path.with_name(path.name + ending) for ending in (".aux.xml", ".msk")]
    return *world_files(path), *filter(Path.is_file, added)


def has_placing_tags(page: TiffPage) -> bool:
    return any(tag in page.tags for tag in _PLACING_TAGS)


def is_georeferenced(path: Path, page: TiffPage) -> bool:
    return has_placing_tags(page) or bool(files_beside(path))


@contextmanager
def _dataset(path: Path, mode: str = "r", **profile: object) -> Iterator[Any]:
    """Only this driver, since others follow links to files and to the network."""
    import rasterio

    with (
        rasterio.Env(GDAL_CACHEMAX=_CACHE_BYTES),
        rasterio.open(path.absolute(), mode, driver="GTiff", **profile) as dataset,
    ):
        yield dataset


@contextmanager
def _even_unplaced() -> Iterator[None]:
    from rasterio.errors import NotGeoreferencedWarning

    with warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning):
        yield


@contextmanager
def _opened(path: Path, geometry: Geometry | None) -> Iterator[Any]:
    """Threads share the filter of warnings, so it is touched only for a file that has no place."""
    with nullcontext() if geometry else _even_unplaced(), _dataset(path) as dataset:
        yield dataset


def crs_text(crs: Any) -> str:  # noqa: ANN401
    """A code such as EPSG:32633 if the system is that one, and else all of its definition."""
    code = crs.to_authority(confidence_threshold=90)
    return ":".join(code) if code else str(crs.to_wkt())


class _Band(LazyGrid):
    """One band, with what masks it. If there are `cells`, such as its colours, they stand for the values."""

    def __init__(self, path: Path, dataset: Any, band: int, cells: LazyGrid | None = None) -> None:  # noqa: ANN401
        dtype = cells.dtype if cells else np.dtype(dataset.dtypes[band - 1])
        super().__init__(str(path), dataset.shape, dtype, dataset.block_shapes[0])
        if cells:
            self.inherit(cells)
        self.path, self.band, self.cells, self.is_compressed = path.absolute(), band, cells, True
        self.alpha = _alpha_band(dataset)
        self.has_mask = [flag.name for flag in dataset.mask_flag_enums[band - 1]] in ([], ["per_dataset"])
        self.nodata = dataset.nodatavals[band - 1]
        self.is_masked = bool(self.alpha or self.has_mask or self.nodata is not None)
        self.files = files_beside(path)
        if not is_colour(dtype):
            self.scaling = dataset.scales[band - 1] or 1, dataset.offsets[band - 1]
            self.value_unit = dataset.units[band - 1]
        if not dataset.transform.is_identity:
            affine = np.reshape(dataset.transform[:9], (3, 3)) @ _TO_CORNERS
            crs = crs_text(dataset.crs) if dataset.crs else None
            unit = point_unit(Geometry(affine, crs)) or unit_symbol(dataset.tags().get(_UNIT_KEY))
            self.geometry = Geometry(affine, crs, unit)

    def read(self, box: Box) -> NDArray[Any]:
        require_memory(
            2 * self.grain[0] * self.grain[1] * self.dtype.itemsize, f"{self.name}: decoding a strip"
        )
        window = _window(box)
        with decoding(self.name, "TIFF file"), _opened(self.path, self.geometry) as dataset:
            cells: NDArray[Any] = (
                np.ma.getdata(self.cells.read(box)) if self.cells else dataset.read(self.band, window=window)
            )
            if not self.is_masked:
                return cells
            mask = np.zeros(cells.shape, bool)
            if self.nodata is not None and is_colour(self.dtype):
                mask |= dataset.dataset_mask(window=window) == 0
            elif self.nodata is not None:
                mask |= np.ma.getmask(masked_value(cells, self.nodata))
            if self.has_mask:
                mask |= dataset.read_masks(self.band, window=window) == 0
            if self.alpha:
                mask |= dataset.read(self.alpha, window=window) == 0
        return np.ma.masked_array(cells, mask)


def _window(box: Box) -> tuple[tuple[int, int], ...]:
    return tuple((part.start, part.stop) for part in box)


def _alpha_band(dataset: Any) -> int:  # noqa: ANN401
    """Its number, or 0. GDAL's own masks pass over one that is not of 8 or 16 bits."""
    return int(dataset.count if dataset.count > 1 and dataset.colorinterp[-1].name == "alpha" else 0)


@contextmanager
def _to_read(path: Path) -> Iterator[Any]:
    for companion in filter(Path.is_file, (path.with_name(path.name + end) for end in (".msk", ".ovr"))):
        with companion.open("rb") as file:
            if file.read(2) not in (b"II", b"MM"):  # GDAL would open it with any driver
                raise InputError(f"{companion}: expected a TIFF file, as it goes with {path.name}")
    with _even_unplaced(), _dataset(path) as dataset:
        yield dataset


def open_band(path: Path, hints: Hints) -> LazyGrid | None:
    """None unless rasterio finds it placed. GDAL reads a box of short strips faster than tifffile does."""
    if not is_installed():
        return None
    with _to_read(path) as dataset:
        if dataset.transform.is_identity:
            return None
        pick(str(path), "time", hints.time, 1)
        band = pick(str(path), "channel", hints.channel, dataset.count - bool(_alpha_band(dataset)))
        check_grid(str(path), dataset.shape, np.dtype(dataset.dtypes[0]))
        return _Band(path, dataset, band + 1)


def described(path: Path, cells: LazyGrid, page: TiffPage, hints: Hints, notes: list[str]) -> LazyGrid:
    """The cells that tifffile reads, with the place, the mask and the scale that GDAL finds for them."""
    is_placed, needs = not hints.is_slice and is_georeferenced(path, page), _for_gdal(path, page)
    if needs:
        require_extra("geo", f"reading the {needs} of {path}", "rasterio")
    elif not is_placed:
        return cells
    elif not is_installed():
        notes.append(UNPLACED)
        cells.lacks_extra, cells.files = True, files_beside(path)
        return cells
    with _to_read(path) as dataset:
        number = min((hints.channel or 0) + 1, dataset.count)
        band = _Band(path, dataset, number, cells) if cells.shape == dataset.shape else None
    if needs and (band is None or (needs == "mask" and not band.has_mask)):
        raise InputError(f"{path}: its {needs} is read only as GDAL reads it, for one page of the same size")
    return band or cells


def _for_gdal(path: Path, page: TiffPage) -> str | None:
    """What changes the meaning of its values, and is read only through rasterio."""
    others = islice(page.parent.pages, 1, _PAGES_SEARCHED)
    if path.with_name(f"{path.name}.msk").is_file() or any(other.aspage().is_mask for other in others):
        return "mask"
    stated = re.findall(r'role="(scale|offset|unittype)">([^<]*)', str(page.tags.valueof("GDAL_METADATA")))
    return None if set(stated) <= {("scale", "1"), ("offset", "0")} else "scale or unit"


def is_for(geometry: Geometry | None) -> bool:
    """Whether a TIFF with this geometry is to be a GeoTIFF. A micrograph's is better said as ImageJ does."""
    if geometry is None or len(geometry.spacing) != 2:
        return False
    return geometry.crs is not None or (geometry.unit in (None, "m") and is_installed())


def place(path: Path, layer: Layer) -> None:
    """Make a GeoTIFF of a TIFF."""
    with _writing(path), _dataset(path, "r+") as dataset:
        _describe(dataset, layer)


def write_tiled(path: Path, layer: Layer, dtype: np.dtype[Any], progress: Progress | None) -> None:
    """Whole tiles at a time, so that none is compressed twice or kept waiting in memory."""
    grid = layer.grid
    profile = {
        "height": grid.shape[0],
        "width": grid.shape[1],
        "count": 1,
        "dtype": dtype.name,
        "bigtiff": "if_safer",
    }
    tiles = {"tiled": True, "blockxsize": _TILE, "blockysize": _TILE, "num_threads": "all_cpus"}
    packing = {"compress": "zstd", "zstd_level": 1, "predictor": 3 if dtype.kind == "f" else 2}
    with _writing(path), _dataset(path, "w", **profile, **tiles, **packing) as dataset:
        _describe(dataset, layer)
        for box, cells in grid.parts(progress, tuple(-(-side // _TILE) * _TILE for side in grid.grain)):
            dataset.write(cells.astype(dtype, copy=False)[None], window=_window(box))


def _describe(dataset: Any, layer: Layer) -> None:  # noqa: ANN401
    from rasterio import Affine

    geometry = layer.geometry
    assert geometry is not None
    dataset.transform = Affine(*(geometry.affine @ np.linalg.inv(_TO_CORNERS))[:2].ravel())
    if geometry.crs:
        dataset.crs = layer.system().to_wkt()
    elif geometry.unit:
        dataset.update_tags(**{_UNIT_KEY: geometry.unit})
    if layer.nodata is not None:
        dataset.nodata = layer.nodata
    if layer.value_unit:
        dataset.units = (layer.value_unit,)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    """rasterio raises nothing for what fails while a file is closed, and else does not give the cause."""
    try:
        with _even_unplaced():
            yield
    finally:
        check_room(path)
