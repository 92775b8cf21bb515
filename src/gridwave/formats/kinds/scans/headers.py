"""What the headers of scans share: where the cells lie in space, and in which files they are."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError
from gridwave.formats.kind import Layer
from gridwave.formats.kinds.scans.cells import Scan
from gridwave.formats.memory import require_memory
from gridwave.formats.text import decode
from gridwave.grid.geometry import Geometry
from gridwave.grid.options import Progress

RAS = np.array([-1.0, -1, 1])  # the factors between it and LPS
UNIT_KEY = "gridwave_unit"  # for a unit that the format cannot state

_MOST_LINES = 1 << 16
_LINE_BYTES = 1 << 20
_FLAT = 1e-6  # a plane whose axes rise by less than this part of their length lies in x and y


def lines_of(file: IO[bytes]) -> Iterator[str]:
    """Those of a header. The file stays at the end of the last line that was taken."""
    for line in islice(iter(lambda: file.readline(_LINE_BYTES), b""), _MOST_LINES):
        yield (line.decode() if line.isascii() else decode(line)).strip()


def data_files(path: Path, entry: str, below: Iterator[str]) -> list[Path]:
    """Those that a detached header names: one, a LIST in the lines `below`, or a pattern and its range."""
    if re.fullmatch(r"LIST(\s+\dD?)?", entry):
        names = list(filter(None, below))
    elif found := re.fullmatch(r"([^%]*%0?\d?[di][^%]*?)\s+(-?\d+)\s+(-?\d+)(\s+-?[1-9]\d*)?(\s+\d)?", entry):
        step = int(found[4] or 1)
        numbers = range(int(found[2]), int(found[3]) + (1 if step > 0 else -1), step)
        names = [found[1] % number for number in numbers[:_MOST_LINES]]
    else:
        names = [entry]
    files = [path.parent / name for name in names]
    if missing := next((file for file in files if not file.is_file()), None if files else "a list"):
        raise InputError(f"{path}: its cells are in {missing}, which is missing")
    return files


def placement(steps: ArrayLike, origin: ArrayLike, unit: str | None) -> Geometry:
    """`steps` has a column for each axis of the header, x first, and a row for each axis of space.

    A plane that is tilted out of x and y gets its normal as a third axis.
    """
    columns = np.array(steps, np.float64)
    ndim, lengths = columns.shape[1], np.linalg.norm(columns, axis=0)
    if columns.shape == (3, 2) and (abs(columns[2]) > _FLAT * lengths).any():
        normal = np.cross(*columns.T)
        columns, ndim = np.column_stack([columns, normal / (np.linalg.norm(normal) or 1) * lengths.min()]), 3
    affine = np.eye(ndim + 1)
    affine[:-1, :-1], affine[:-1, -1] = columns[:ndim, ::-1], np.asarray(origin)[:ndim]
    return Geometry(affine, unit=unit)


def place(scan: Scan, geometry: Geometry | None, notes: Sequence[str] = ()) -> Scan:
    if geometry is not None and len(geometry.spacing) > scan.ndim:
        scan.shape, scan.grain = (1, *scan.shape), (1, *scan.grain)
        notes = [*notes, "it is a slice that is tilted in space, so it is read as a volume of one slice"]
    scan.geometry, scan.notes = geometry, tuple(f"{scan.name}: {note}" for note in notes)
    return scan


def to_store(layer: Layer, kind: str, progress: Progress | None) -> tuple[NDArray[Any], list[str]]:
    """The cells in a type that all three formats have, and notes on what they cannot keep."""
    grid, notes = layer.grid, layer.unkept(kind, geometry=False)
    require_memory(2 * grid.size * grid.dtype.itemsize, f"writing {kind}", ": write .ome.zarr")
    if layer.geometry is not None and layer.geometry.crs:
        notes.append(f"{kind} holds no reference system")
    dtype = np.dtype({"?": "u1", "e": "f4"}.get(grid.dtype.char, grid.dtype)).newbyteorder("<")
    return grid.load(progress).astype(dtype, copy=False), notes


def steps_of(geometry: Geometry) -> NDArray[np.float64]:
    """A row for each axis of a header, x first."""
    return geometry.affine[:-1, -2::-1].T


def unit_word(geometry: Geometry) -> str:
    """Its unit as one word. A header that states none is read in millimetres."""
    return re.sub(r'[\s"\\]+', "_", geometry.unit or "pixel")
