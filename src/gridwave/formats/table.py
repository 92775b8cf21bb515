"""The one table of formats. To add one, write its module in `kinds/` and give it a line here.

A module has ``read(path, hints)``, which gives a `LazyGrid`: the file's metadata at once, and its cells on
demand. If the format is written, it also has ``check(path, shape, geometry)``, which refuses before any work
what the format cannot hold, and ``write(path, layer, progress)``, which returns notes on what it could not
keep. Their errors and notes do not name the file. ``companions(path)``, if it has that, lists the other files
that writing one makes or removes, and ``notes_on_place(path, geometry)`` tells of those that stay beside it
and change how it is read. ``keeps_unit(path, geometry)`` says whether it can declare the values' unit.
"""

import re
import shlex
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from gridwave.errors import InputError, require_extra
from gridwave.formats.kind import Hints
from gridwave.formats.text import STANDARD_STREAM, plain_text

_MODULES = {
    "images": ("PIL", "tifffile", "imagecodecs"),
    "scans": ("nibabel", "nrrd", "zlib_ng"),
    "dask": ("zarr",),
}


class Kind(NamedTuple):
    """A file is known by its `signature`, or as text by its `opening`. With neither, its name decides."""

    name: str
    module: str
    suffixes: str = ""
    signature: bytes = b""
    opening: bytes = b""
    extra: str = ""
    writes: str = ""  # "fields", or "grids" if it cannot hold a wave's values
    picks: bool = False  # it may have times and channels

    def code(self, purpose: str) -> ModuleType:
        require_extra(self.extra, f"{purpose} {self.name}", *_MODULES.get(self.extra, ()))
        return import_module(f"gridwave.formats.kinds.{self.module}")

    def names(self, path: Path) -> bool:
        return path.name.lower().endswith(tuple(self.suffixes.split()))


RAW = Kind("raw", "raw", ".raw")
TEXT = Kind("text", "plain", ".txt .csv .tsv")
SLICES = Kind("a folder of slices", "slices")
ZARR = Kind("Zarr", "zarr_arrays", ".zarr", extra="dask", writes="fields", picks=True)

KINDS = (
    Kind("npy", "npy", ".npy", rb"\x93NUMPY", writes="fields"),
    Kind("TIFF", "tiff", ".tif .tiff", rb"II[*+]\0|MM\0[*+]", extra="images", writes="fields", picks=True),
    Kind("PNG", "pictures", ".png", rb"\x89PNG", extra="images", writes="fields"),
    Kind("BMP", "pictures", ".bmp", rb"BM....\0\0\0\0", extra="images"),
    Kind("GIF", "pictures", ".gif", rb"GIF8[79]a", extra="images"),
    Kind("JPEG", "pictures", ".jpg .jpeg", rb"\xff\xd8\xff", extra="images"),
    Kind("PGM", "pictures", ".pgm .pbm .ppm", rb"P[1-6]\s+[\d#]", extra="images"),
    ZARR,
    Kind("NIfTI", "scans.nifti", ".nii .nii.gz", extra="scans", writes="fields", picks=True),
    Kind("NRRD", "scans.nrrd", ".nrrd .nhdr", rb"NRRD000\d", extra="scans", writes="fields", picks=True),
    Kind("MetaImage", "scans.metaimage", ".mha .mhd", extra="scans", writes="fields", picks=True),
    Kind("ESRI ASCII", "esri", ".asc", opening=rb"(?i)\s*n(cols|rows)\s+\d", writes="fields"),
    Kind("a ROS map", "ros", ".yaml .yml", extra="images", writes="grids"),
    Kind("Moving AI", "movingai", ".map .3dmap", opening=rb"(?i)\s*(type\s+octile|(voxel|version)\s+\d)"),
    TEXT,
    RAW,
    SLICES,
)

# What people may well bring, but gridwave does not read.
_TO_GEOTIFF = "convert it with gdal_translate {file} grid.tif"
_FOREIGN = {
    rb"PK\x03\x04": "a zip archive (as .npz and .xlsx files are): take the grid out of it",
    rb"\x1f\x8b": "compressed with gzip: unpack it",
    rb"SQLite format 3\0.{52}GP": f"a GeoPackage: give it as places, or if it is a grid, {_TO_GEOTIFF}",
    rb"\0\0\x27\x0a": "a Shapefile: give it as places, or make a grid of it with gdal_rasterize",
    rb'\s*{.*"(Feature|coordinates)': "GeoJSON: give it as places, or make a grid of it with gdal_rasterize",
    rb"[^\0]*<VRTDataset": f"a VRT, which only points to other files: {_TO_GEOTIFF}",
    rb"CDF[\1\2\5]": "netCDF: convert it with gdal_translate NETCDF:{file}:VARIABLE grid.tif",
    rb"\x89HDF": "netCDF-4 or other HDF5: convert it with gdal_translate NETCDF:{file}:VARIABLE grid.tif, "
    "or save its array as npy",
    rb"EHFA_HEADER_TAG": f"an Erdas image: {_TO_GEOTIFF}",
    rb"\0\0\0\x0cjP  ": f"JPEG 2000: {_TO_GEOTIFF}",
    rb"RIFF....WEBP": "a WebP picture: save it as PNG",
    rb"\x5c\x01\0\0.{340}(ni1|\0\0\0)\0": "the header of an Analyze or NIfTI pair: save it as one .nii",
    rb".{128}DICM": "DICOM: convert its folder to NIfTI with dcm2niix",
}
_HEAD_BYTES = 4096  # so that a large volume is not loaded only to be refused


def is_zarr(path: Path) -> bool:
    return ZARR.names(path) or has_zarr_metadata(path)


def has_zarr_metadata(path: Path) -> bool:
    return any((path / name).is_file() for name in ("zarr.json", ".zarray", ".zgroup"))


def refuse_url(path: Path) -> None:
    """A `Path` keeps one of the two slashes. A letter before a colon is a drive, not a scheme."""
    if (url := re.match(r"(?i)([a-z][a-z\d+]+:/|/vsi\w+/)(.*)", path.as_posix())) and not path.exists():
        shown = url[1] + "/" * url[1].endswith(":/") + url[2]
        raise InputError(f"{shown}: gridwave reads no URL: download it, or mount the store as a folder")


def kind_of(path: Path, hints: Hints) -> Kind:
    """The format of a file that is to be read."""
    if path == STANDARD_STREAM:
        return TEXT
    refuse_url(path)
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if path.is_dir():
        return ZARR if is_zarr(path) else SLICES
    return _kind_of_file(path, hints)


def _kind_of_file(path: Path, hints: Hints) -> Kind:
    if not path.is_file():
        raise InputError(
            f"{path}: found a pipe or a device: save the grid as a file first, or pipe text to -"
        )
    named = next((kind for kind in KINDS if kind.names(path) and kind is not ZARR), None)
    if named is RAW:
        return RAW
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if not head:
        raise InputError(f"{path}: the file is empty")
    for kind in KINDS:
        if kind.signature and re.match(kind.signature, head, re.DOTALL):
            return kind
    if named is None and hints.shape is not None:
        return RAW
    if named is None or named.extra != "scans":  # which may be gzip
        _refuse_foreign(path, head)
    if named is None or named is TEXT or named.opening:
        return _kind_of_text(path, head)
    if named.signature:
        raise InputError(
            f"{path}: the file is cut short or damaged: it does not begin as a {path.suffix} file does"
        )
    return named


def _refuse_foreign(path: Path, head: bytes) -> None:
    for signature, advice in _FOREIGN.items():
        if re.match(signature, head, re.DOTALL):
            raise InputError(f"{path}: the file is {advice.format(file=shlex.quote(str(path)))}")


def _kind_of_text(path: Path, head: bytes) -> Kind:
    try:
        text = plain_text(head)
    except InputError:
        text = None
    if text is None or re.search(rb"[\1-\x08]", text):
        raise InputError(
            f"{path}: found binary data in no format that gridwave knows: "
            "if it is raw cells, give `shape` and `dtype`; if it is UTF-16 without its mark, save it as UTF-8"
        )
    return next((kind for kind in KINDS if kind.opening and re.match(kind.opening, text)), TEXT)


def kind_to_write(path: Path, field: bool) -> Kind:
    kinds = [kind for kind in KINDS if kind.writes == "fields" or (kind.writes and not field)]
    for kind in kinds:
        if kind.names(path):
            return kind
    raise unknown_suffix(path, " ".join(kind.suffixes for kind in kinds).split())


def unknown_suffix(path: Path, suffixes: list[str]) -> InputError:
    return InputError(
        f"{path}: an output's name gives its format, so it must end in one of {', '.join(suffixes)}"
    )
