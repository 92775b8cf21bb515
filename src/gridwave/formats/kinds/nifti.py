"""The cells and the sform of a NIfTI file, whose header ITK has read.

ITK's own reading fills up a file that is cut short without a word, turns NaN and inf into 0, which as a cost
is free ground, and takes the cells of a.nii.gz from a.nii if both are there. It also drops an sform that
disagrees with the qform or with pixdim.
"""

import gzip
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.kinds.decoding import decoding
from gridwave.formats.kinds.raw import read_box
from gridwave.formats.lazy import Box, LazyGrid, sides
from gridwave.grid.geometry import Geometry, agree, describe, is_sheared

BEST_RATIO = 1032  # of deflate

_SFORM = slice(280, 328)  # the header's bytes of srow_x, srow_y and srow_z
_MILLIMETRES = {1: 1e3, 3: 1e-3}  # in the metre and the micron of xyzt_units
_TYPES = {
    2: "u1",
    4: "i2",
    8: "i4",
    16: "f4",
    64: "f8",
    256: "i1",
    512: "u2",
    768: "u4",
    1024: "i8",
    1280: "u8",
}


class NiftiCells(LazyGrid):
    """`scan` gives the shape, and the type after scaling. `volume` counts through times, then channels."""

    def __init__(self, path: Path, header: Callable[[str], str], scan: LazyGrid, volume: int) -> None:
        self.path, self.is_compressed = path.absolute(), path.suffix.lower() == ".gz"
        super().__init__(str(path), scan.shape, scan.dtype, scan.shape if self.is_compressed else None)
        if int(header("datatype")) not in _TYPES:
            raise InputError(f"{path}: expected integers or real numbers, found colours or complex numbers")
        with self._open() as file:
            head = file.read(_SFORM.stop)
        order = ">" if head[0] == 0 else "<"  # it begins with its header's length, as an int32
        self.srows = np.frombuffer(head[_SFORM], f"{order}f4").reshape(3, 4)
        self.stored = np.dtype(order + _TYPES[int(header("datatype"))])
        self.offset = int(float(header("vox_offset"))) + volume * self.size * self.stored.itemsize
        self.slope, self.shift = float(header("scl_slope")), float(header("scl_inter"))
        room = path.stat().st_size * (BEST_RATIO if self.is_compressed else 1)
        if room < self.offset + self.size * self.stored.itemsize:
            raise InputError(
                f"{path}: the file is cut short: it is too small to hold {sides(self.shape)} cells"
            )

    def place(self, by_itk: Geometry, header: Callable[[str], str]) -> None:
        """As ITK does, unless that would hide a shear, or drop the only transform that the file has."""
        self.geometry = by_itk
        if int(header("sform_code")) <= 0:
            return
        sform = self._sform(_MILLIMETRES.get(int(header("xyzt_units")) & 7, 1), by_itk.unit)
        if sform is None:
            note = f"its sform does not fit {self.ndim} axes, so it is placed as by ITK: {describe(by_itk)}"
        elif agree(by_itk, sform, self.shape):
            return
        elif is_sheared(sform) or int(header("qform_code")) <= 0:
            self.geometry = sform
            note = f"it is placed by its sform ({describe(sform)}), and not as by ITK ({describe(by_itk)})"
        else:
            note = f"it is placed as by ITK ({describe(by_itk)}), and not by its sform ({describe(sform)})"
        self.notes = (f"{self.name}: {note}",)

    def _sform(self, millimetres: float, unit: str | None) -> Geometry | None:
        """In LPS. None if it is flat, or tilts a plane out of x and y."""
        ndim = self.ndim
        if self.srows[ndim:, :ndim].any():
            return None
        affine = np.eye(ndim + 1)
        affine[:-1] = self.srows[:ndim, [*reversed(range(ndim)), 3]]
        affine[:-1] *= millimetres * np.array([[-1], [-1], [1]])[:ndim]
        try:
            return Geometry(affine, unit=unit)
        except ValueError:
            return None

    def _open(self) -> IO[bytes]:
        return cast(IO[bytes], gzip.open(self.path)) if self.is_compressed else self.path.open("rb")

    def read(self, box: Box) -> NDArray[Any]:
        with decoding(self.name, "NIfTI file"), self._open() as file:
            cells = read_box(file, self.offset, self.shape, self.stored, box)
            file.read(1)  # at its end, gzip checks what it gave
        if self.slope and (self.slope, self.shift) != (1, 0):
            cells = cells * self.slope + self.shift
        return cells.astype(self.dtype, copy=False)
