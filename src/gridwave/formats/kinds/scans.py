"""NIfTI, NRRD and MetaImage, through SimpleITK. Sizes are x, y, z, arrays z, y, x, and points LPS."""

import locale
import math
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import SimpleITK
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.kind import Hints, Layer, check_axes, pick
from gridwave.formats.kinds.decoding import decoding
from gridwave.formats.kinds.nifti import BEST_RATIO, NiftiCells
from gridwave.formats.lazy import Box, LazyGrid, Shape, check_grid, sides
from gridwave.formats.memory import require_memory
from gridwave.formats.metadata import UNITS, common_unit
from gridwave.formats.output import check_room
from gridwave.formats.table import kind_of, kind_to_write
from gridwave.grid.geometry import Geometry, is_sheared
from gridwave.grid.options import Progress

itk: Any = SimpleITK  # it has no annotations

_READERS = {"NIfTI": "NiftiImageIO", "NRRD": "NrrdImageIO", "MetaImage": "MetaImageIO"}
_UNIT_KEY = "gridwave_unit"  # ITK writes no unit of its own in NRRD or MetaImage
_DETACHED = (".mhd", ".nhdr")
_HEADER_BYTES = 1 << 16
_LOCALE = threading.RLock()  # all threads share one locale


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
    with decoding(str(path), f"{kind} file"), _paths_in_utf8():
        try:
            yield reader
        except RuntimeError as error:
            if kind == "NIfTI" and "orthonormal" in str(error):
                raise InputError(
                    f"{path}: its sform is sheared or flat, and ITK opens such a file only if it also has "
                    "a qform: resample it onto axes at right angles"
                ) from error
            raise ValueError(_cause(error)) from error


@contextmanager
def _paths_in_utf8() -> Iterator[None]:
    """ITK hands them so to the C library, which on Windows reads them in the encoding of its locale."""
    if os.name != "nt":
        yield
        return
    with _LOCALE:
        before = locale.setlocale(locale.LC_CTYPE)
        locale.setlocale(locale.LC_CTYPE, ".UTF-8")
        try:
            yield
        finally:
            locale.setlocale(locale.LC_CTYPE, before)


@contextmanager
def _without_warnings() -> Iterator[None]:
    """ITK prints one, with a place in its source, for some sforms that it drops. We give a note for all."""
    before = itk.ProcessObject.GetGlobalWarningDisplay()
    itk.ProcessObject.SetGlobalWarningDisplay(False)
    try:
        yield
    finally:
        if before:  # another thread may have turned them off, and on again since
            itk.ProcessObject.SetGlobalWarningDisplay(True)


def _cause(error: RuntimeError) -> str:
    """Without the places in ITK's source that come first."""
    return " ".join(re.sub(r"(?s).*ERROR: (\S+\): )?|\nReason.*", "", str(error)).split())


def read(path: Path, hints: Hints) -> LazyGrid:
    kind = kind_of(path, hints).name
    with _reader(path, kind) as reader:
        with _without_warnings() if kind == "NIfTI" else nullcontext():
            reader.ReadImageInformation()
        scan = _Scan(path, kind, reader, hints)
        if kind == "NIfTI":
            grid = NiftiCells(path, reader.GetMetaData, scan, scan.channel * scan.stored[0] + scan.time)
            unit = "mm" if int(reader.GetMetaData("xyzt_units")) & 7 else None
            grid.place(Geometry(_affine(reader), unit=unit), reader.GetMetaData)
            return grid
        with path.open("rb") as file:
            header = file.read(_HEADER_BYTES).decode(errors="replace")
        scan.files = _data_files(path, header, scan)
        if re.search(r"(?m)^(space directions|spacings|ElementSpacing|ElementSize) *[:=]", header):
            notes: list[str] = []
            unit, factors = common_unit(_units(header, scan.ndim)[::-1], notes)
            scan.geometry = Geometry(np.diag([*factors[::-1], 1]) @ _affine(reader), unit=unit)
            scan.notes = tuple(f"{path}: {note}" for note in notes)
        return scan


def _units(header: str, ndim: int) -> list[str]:
    """Those of x, y and z. NRRD's `units` has one for each axis, also for a channel's, with no spacing."""
    fields = dict(re.findall(r"(?m)^(space units|units|spacings):(.*)", header))
    units = re.findall(r'"([^"]*)"', fields.get("space units", ""))
    if not units:
        stated = zip(
            re.findall(r'"([^"]*)"', fields.get("units", "")),
            fields.get("spacings", "").split(),
            strict=False,
        )
        units = [unit for unit, spacing in stated if spacing.lower() != "nan"]
    if any(units[:ndim]):
        return (units + [""] * ndim)[:ndim]
    own = re.search(rf"(?m)^{_UNIT_KEY} *:?= *(\S+)", header)
    return [own[1] if own else "mm"] * ndim


def _affine(reader: Any) -> NDArray[np.float64]:  # noqa: ANN401
    ndim = reader.GetDimension()
    space = min(ndim, 3)
    steps = np.reshape(reader.GetDirection(), (ndim, ndim)) * reader.GetSpacing()
    affine = np.eye(space + 1)
    affine[:-1, :-1], affine[:-1, -1] = steps[:space, :space][:, ::-1], reader.GetOrigin()[:space]
    return affine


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
        need = max(int(packed[1]), need // BEST_RATIO)
    elif re.search(r"(?mi)^(CompressedData *= *true|BinaryData *= *false|encoding: *(?! |raw))", header):
        need //= BEST_RATIO
    if data.stat().st_size - (named.end() if named and data == path else 0) < need:
        raise InputError(f"{data}: the file is cut short: it is too small to hold {sides(scan.shape)} cells")
    return () if data == path else (data,)


def companions(path: Path) -> list[Path]:
    return [path.with_suffix(".raw")] if path.suffix in _DETACHED else []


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
    cells, notes = grid.load(progress), layer.unkept(kind, geometry=False)
    if kind == "NIfTI" and not (finite := np.isfinite(cells)).all():
        if layer.largest is None:
            notes.append("programs that use ITK read inf and NaN in NIfTI as 0: for them, write .nrrd")
        else:
            cells[~finite] = -1
            notes.append("cells that are not reached hold -1, since ITK would read inf in NIfTI as 0")
    image = itk.GetImageFromArray(
        cells.astype({"?": "u1", "e": "f4"}.get(cells.dtype.char, cells.dtype), copy=False)
    )
    del cells
    if layer.geometry is not None:
        _place(image, layer.geometry, kind)
        notes += [f"{kind} holds no reference system"] if layer.geometry.crs else []
    try:
        with _paths_in_utf8():
            is_packed = path.suffix not in _DETACHED
            itk.WriteImage(image, str(path), useCompression=is_packed, compressionLevel=1)
    except RuntimeError as error:
        raise OSError(_cause(error)) from error
    finally:
        check_room(path)
    return notes


def _place(image: Any, geometry: Geometry, kind: str) -> None:  # noqa: ANN401
    """ITK declares millimetres in NIfTI."""
    scale = UNITS[geometry.unit].metres * 1000 if kind == "NIfTI" and geometry.unit in UNITS else 1
    image.SetSpacing([side * scale for side in geometry.spacing[::-1]])
    image.SetOrigin((geometry.affine[:-1, -1] * scale).tolist())
    image.SetDirection((geometry.affine[:-1, :-1] / geometry.spacing)[:, ::-1].ravel().tolist())
    if geometry.unit != "mm":
        image.SetMetaData(_UNIT_KEY, "_".join((geometry.unit or "pixel").split()))
