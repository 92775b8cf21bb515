"""NumPy's own format."""

import warnings
from io import BytesIO
from pathlib import Path

import numpy as np

from gridwave.formats.kind import Hints, Layer
from gridwave.formats.kinds.decoding import decoding
from gridwave.formats.kinds.raw import RawGrid, write_cells
from gridwave.formats.lazy import LazyGrid, Shape
from gridwave.grid.geometry import Geometry
from gridwave.grid.options import Progress

_HEADER_BYTES = 1 << 14  # NumPy takes no longer header, but first allocates whatever length the file claims


def read(path: Path, hints: Hints) -> LazyGrid:
    with decoding(str(path), "npy file"), path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about headers that Python 2 wrote
        npy, head = np.lib.format, BytesIO(file.read(_HEADER_BYTES))
        read_header = npy.read_array_header_1_0 if npy.read_magic(head)[0] == 1 else npy.read_array_header_2_0
        shape, fortran, dtype = read_header(head)
        return RawGrid(path, shape, dtype, head.tell(), fortran)


def check(path: Path, shape: Shape, geometry: Geometry | None) -> None:
    """It holds any grid."""


def write(path: Path, layer: Layer, progress: Progress | None) -> list[str]:
    grid = layer.grid
    with path.open("wb") as file:
        header = {"descr": grid.dtype.str, "fortran_order": False, "shape": grid.shape}
        np.lib.format.write_array_header_1_0(file, header)
        write_cells(file, file.tell(), grid, grid.dtype, progress)
    return layer.unkept("npy")
