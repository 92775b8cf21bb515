"""NIfTI, NRRD and MetaImage, through SimpleITK. Sizes are x, y, z, arrays z, y, x, and points LPS."""

import errno
import gzip
import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import SimpleITK
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.kind import Hints, Layer, check_axes, pick
from gridwave.formats.kinds.decoding import decoding
from gridwave.formats.kinds.raw import RawGrid
from gridwave.formats.lazy import Box, LazyGrid, Shape, check_grid, sides
from gridwave.formats.memory import require_memory
from gridwave.formats.metadata import UNITS, unit_symbol
from gridwave.formats.table import kind_of, kind_to_write
from gridwave.grid.geometry import Geometry, is_sheared
from gridwave.grid.options import Progress

itk: Any = SimpleITK  # it has no annotations

_READERS = {"NIfTI": "NiftiImageIO", "NRRD": "NrrdImageIO", "MetaImage": "MetaImageIO"}
_UNIT_KEY = "gridwave_unit"  # ITK writes no unit of its own in NRRD or MetaImage
_HEADER_BYTES = 1 << 16
_BEST_RATIO = 1032  # of deflate


class _Scan(LazyGrid):
    is_compressed = True

    def __init__(self, path: Path, kind: str, reader: Any, hints: Hints) -> None:  # noqa: ANN401
        self.path, self.kind = path.absolute(), kind
        shape, self.samples = reader.GetSize()[::-1], reader.GetNumberOfComponents()
        dtype = itk.GetArrayViewFromImage(itk.Image([1, 1], reader.GetPixelID())).dtype
        check_grid(str(path), shape, dtype)
        if len(shape) > 4:
            raise InputError(
                f"{path}: expected up to 3 axes of space and one of time, found {sides(shape)} cells"
            )
        self.stored = (math.prod(shape[:-3]), *shape[-3:], self.samples)
        self.time = pick(str(path), "time", hints.time, self.stored[0])
        self.channel = pick(str(path), "channel", hints.channel, self.samples)
        super().__init__(str(path), shape[-3:], dtype, shape[-3:])

    def read(self, box: Box) -> NDArray[Any]:
        need = 2 * math.prod(self.stored) * self.dtype.itemsize
        require_memory(need, f"{self.name}: decoding {sides(self.shape)} cells")
        with _reader(self.path, self.kind) as reader:
            image = reader.Execute()
        return np.array(itk.GetArrayViewFromImage(image).reshape(self.stored)[self.time, *box, self.channel])


@contextmanager
def _reader(path: Path, kind: str) -> Iterator[Any]:
    reader = itk.ImageFileReader()
    reader.SetImageIO(_READERS[kind])
    reader.SetFileName(str(path))
    with decoding(str(path), f"{kind} file"):
        try:
            yield reader
        except RuntimeError as error:  # its first lines are places in ITK's source
            raise ValueError(re.sub(r"(?s).*ERROR: (\S+\): )?|\nReason.*", "", str(error))) from error


def read(path: Path, hints: Hints) -> LazyGrid:
    kind = kind_of(path, hints).name
    with _reader(path, kind) as reader:
        reader.ReadImageInformation()
        scan = _Scan(path, kind, reader, hints)
        if kind == "NIfTI":
            grid = _nifti(path, reader, scan)
            grid.geometry = _geometry(reader, "mm" if int(reader.GetMetaData("xyzt_units")) & 7 else None)
            return grid
        with path.open("rb") as file:
            header = file.read(_HEADER_BYTES).decode(errors="replace")
        scan.files = _data_files(path, header, scan)
        if re.search(r"(?m)^(space directions|spacings|ElementSpacing|ElementSize) *[:=]", header):
            unit = re.search(rf'(?m)^(?:(?:space )?units:[" ]*|{_UNIT_KEY} *:?= *)([^"\s]+)', header)
            scan.geometry = _geometry(reader, unit_symbol(unit[1]) if unit else "mm")
        return scan


def _geometry(reader: Any, unit: str | None) -> Geometry:  # noqa: ANN401
    ndim = reader.GetDimension()
    space = min(ndim, 3)
    steps = np.reshape(reader.GetDirection(), (ndim, ndim)) * reader.GetSpacing()
    affine = np.eye(space + 1)
    affine[:-1, :-1], affine[:-1, -1] = steps[:space, :space][:, ::-1], reader.GetOrigin()[:space]
    return Geometry(affine, unit=unit)


def _data_files(path: Path, header: str, scan: _Scan) -> tuple[Path, ...]:
    """The file that a detached header names. A claim that it cannot hold is refused unread."""
    named = re.search(r"(?m)^(?:data ?file:|ElementDataFile *=) *([^\r\n]+)", header)
    name = named[1].strip() if named else "LOCAL"
    if "%" in name or name.startswith("LIST"):  # a file for each slice
        return ()
    data = path if name.upper() == "LOCAL" else path.parent / name
    if not data.is_file():
        raise InputError(f"{path}: its cells are in {data}, which is missing")
    need = math.prod(scan.stored) * scan.dtype.itemsize
    if packed := re.search(r"(?m)^CompressedDataSize *= *(\d+)", header):
        need = max(int(packed[1]), need // _BEST_RATIO)
    elif re.search(r"(?mi)^(CompressedData *= *true|BinaryData *= *false|encoding: *(?! |raw))", header):
        need //= _BEST_RATIO
    if data.stat().st_size < need:
        raise InputError(f"{data}: the file is cut short: it is too small to hold {sides(scan.shape)} cells")
    return () if data == path else (data,)


def _nifti(path: Path, reader: Any, scan: _Scan) -> LazyGrid:  # noqa: ANN401
    """ITK fills up a file that is cut short without a word, and in an unpacked one reads NaN and inf as 0."""
    offset, bits, slope, shift = (
        float(reader.GetMetaData(key)) for key in ("vox_offset", "bitpix", "scl_slope", "scl_inter")
    )
    need = int(offset + math.prod(scan.stored[:-1]) * bits // 8)
    with path.open("rb") as file:
        is_packed = path.suffix.lower() == ".gz"
        order = "<" if file.read(1) != b"\0" else ">"  # it begins with its header's length, as an int32
        file.seek(-4, os.SEEK_END)
        length_stated = int.from_bytes(file.read(), "little")  # gzip ends with it
    if is_packed and length_stated != need % 2**32:
        with gzip.open(path) as unpacked:
            size = unpacked.seek(0, os.SEEK_END)
    else:
        size = min(need, path.stat().st_size * _BEST_RATIO) if is_packed else path.stat().st_size
    if size < need:
        raise InputError(f"{path}: the file is cut short: it is too small to hold {sides(scan.shape)} cells")
    if is_packed or scan.samples > 1 or slope not in (0, 1) or shift:
        return scan
    start = int(offset) + scan.time * scan.size * scan.dtype.itemsize
    return RawGrid(path, scan.shape, scan.dtype.newbyteorder(order), start)  # type: ignore[arg-type]


def check(path: Path, shape: Shape, geometry: Geometry | None) -> None:
    kind = kind_to_write(path, field=True).name
    check_axes(kind, shape, 2, 3)
    if kind == "NIfTI" and (max(shape) >= 2**15 or (geometry is not None and is_sheared(geometry))):
        raise InputError("NIfTI holds sides below 32,768, on axes at right angles: write .nrrd")
    if not path.name.endswith(("gz", "nii", "nrrd", "nhdr", "mha", "mhd")):
        raise InputError("ITK knows a format only by an ending in small letters")


def write(path: Path, layer: Layer, progress: Progress | None) -> list[str]:
    kind, grid = kind_to_write(path, field=True).name, layer.grid
    require_memory(2 * grid.size * grid.dtype.itemsize, f"writing {kind}", ": write .ome.zarr")
    cells = grid.load(progress)
    image = itk.GetImageFromArray(
        cells.astype({"?": "u1", "e": "f4"}.get(cells.dtype.char, cells.dtype), copy=False)
    )
    notes = layer.unkept(kind, geometry=False)
    if path.suffix == ".nii" and not np.isfinite(cells).all():
        notes.append("programs that use ITK read inf and NaN in a .nii file as 0: for them, write .nrrd")
    del cells
    if layer.geometry is not None:
        _place(image, layer.geometry, kind)
        notes += [f"{kind} holds no reference system"] if layer.geometry.crs else []
    try:
        itk.WriteImage(
            image, str(path), useCompression=path.suffix not in (".mhd", ".nhdr"), compressionLevel=1
        )
        read(path, Hints())  # ITK does not always notice a full disk
    except (RuntimeError, InputError) as error:
        raise OSError(errno.EIO, "the file came out incomplete; is the disk full?") from error
    return notes


def _place(image: Any, geometry: Geometry, kind: str) -> None:  # noqa: ANN401
    """ITK declares millimetres in NIfTI."""
    scale = UNITS[geometry.unit].metres * 1000 if kind == "NIfTI" and geometry.unit in UNITS else 1
    image.SetSpacing([side * scale for side in geometry.spacing[::-1]])
    image.SetOrigin((geometry.affine[:-1, -1] * scale).tolist())
    image.SetDirection((geometry.affine[:-1, :-1] / geometry.spacing)[:, ::-1].ravel().tolist())
    if geometry.unit != "mm":
        image.SetMetaData(_UNIT_KEY, "_".join((geometry.unit or "pixel").split()))
