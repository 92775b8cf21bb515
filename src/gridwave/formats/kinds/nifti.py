"""The cells of a NIfTI file, whose header ITK has read.

ITK's own reading fills up a file that is cut short without a word, turns NaN and inf into 0, which as a cost
is free ground, and takes the cells of a.nii.gz from a.nii if both are there.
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

BEST_RATIO = 1032  # of deflate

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
            order = ">" if file.read(1) == b"\0" else "<"  # it begins with its header's length, as an int32
        self.stored = np.dtype(order + _TYPES[int(header("datatype"))])
        self.offset = int(float(header("vox_offset"))) + volume * self.size * self.stored.itemsize
        self.slope, self.shift = float(header("scl_slope")), float(header("scl_inter"))
        room = path.stat().st_size * (BEST_RATIO if self.is_compressed else 1)
        if room < self.offset + self.size * self.stored.itemsize:
            raise InputError(
                f"{path}: the file is cut short: it is too small to hold {sides(self.shape)} cells"
            )

    def _open(self) -> IO[bytes]:
        return cast(IO[bytes], gzip.open(self.path)) if self.is_compressed else self.path.open("rb")

    def read(self, box: Box) -> NDArray[Any]:
        with decoding(self.name, "NIfTI file"), self._open() as file:
            cells = read_box(file, self.offset, self.shape, self.stored, box)
            file.read(1)  # at its end, gzip checks what it gave
        if self.slope and (self.slope, self.shift) != (1, 0):
            cells = cells * self.slope + self.shift
        return cells.astype(self.dtype, copy=False)
