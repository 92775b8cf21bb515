"""Cells that lie in a file one after another, uncompressed: raw files, npy files and most TIFF stacks."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.kind import Hints
from gridwave.formats.kinds.decoding import decoding
from gridwave.formats.lazy import Box, LazyGrid, Shape, box_shape, check_grid, sides, whole
from gridwave.grid.options import Progress

_GAP_BYTES = 1 << 14  # reading past a gap this long costs about as much as another system call
_RUN_BYTES = 1 << 24


class RawGrid(LazyGrid):
    """Reads rather than maps its file: mapped pages count as memory in use, and a cut file would crash."""

    def __init__(
        self, path: Path, shape: Shape, stored: np.dtype[Any], offset: int = 0, fortran: bool = False
    ) -> None:
        check_grid(str(path), shape, stored)
        grain = (_GAP_BYTES, *(1,) * (len(shape) - 1)) if fortran else None
        super().__init__(str(path), shape, stored.newbyteorder("="), grain)
        self.path, self.stored, self.offset, self.fortran = path.absolute(), stored, offset, fortran
        need, found = self.size * stored.itemsize, path.stat().st_size - offset
        if found < need:
            raise InputError(
                f"{path}: the file is cut short: {sides(shape)} cells of {self.dtype} take {need:,} bytes, "
                f"found {max(found, 0):,}"
            )

    def read(self, box: Box) -> NDArray[Any]:
        with decoding(self.name, "file"), self.path.open("rb") as file:
            if self.fortran:
                return read_box(file, self.offset, self.shape[::-1], self.stored, box[::-1]).T
            return read_box(file, self.offset, self.shape, self.stored, box)


def read(path: Path, hints: Hints) -> LazyGrid:
    found, shape, dtype = path.stat().st_size, hints.shape, hints.dtype
    if shape is None or dtype is None:
        raise InputError(
            f"{path}: a raw file ({found:,} bytes) does not say what it holds: give both `shape` and "
            "`dtype`, such as 100,200,300 and uint8, with the axis that varies fastest last"
        )
    need = math.prod(shape) * dtype.itemsize
    if found != need:
        raise InputError(
            f"{path}: {sides(shape)} cells of {dtype.name} take {need:,} bytes, found {found:,}: "
            f"`shape` or `dtype` is wrong, or the file {'is cut short' if found < need else 'has a header'}"
        )
    return RawGrid(path, shape, dtype)


def write_cells(
    file: IO[bytes], offset: int, grid: LazyGrid, dtype: np.dtype[Any], progress: Progress | None
) -> None:
    """A box at a time, so the grid need not fit in memory."""
    for box, cells in grid.parts(progress):
        write_box(file, offset, grid.shape, box, cells.astype(dtype, copy=False))


def read_box(file: IO[bytes], offset: int, shape: Shape, stored: np.dtype[Any], box: Box) -> NDArray[Any]:
    """A box of the C-ordered array that starts at `offset`, in the machine's byte order."""
    cells = np.empty(box_shape(box), stored.newbyteorder("="))
    axis = _run_axis(shape, box)
    for outer in reversed(range(axis)):  # longer runs, with the short gaps in them read and dropped
        stride = math.prod(shape[outer + 1 :]) * stored.itemsize
        if stride <= _GAP_BYTES and stride * cells.shape[outer] <= _RUN_BYTES:
            axis = outer
    run = np.empty((cells.shape[axis], *shape[axis + 1 :]), stored)
    for index, start in _runs(shape, box, axis):
        file.seek(offset + start * stored.itemsize)
        if file.readinto(run.data) != run.nbytes:  # type: ignore[attr-defined]
            raise EOFError("it ends before its last cell")
        cells[index] = run[:, *box[axis + 1 :]]
    return cells


def write_box(file: IO[bytes], offset: int, shape: Shape, box: Box, cells: NDArray[Any]) -> None:
    """Put a box into the C-ordered array that starts at `offset`."""
    cells = np.ascontiguousarray(cells)
    for index, start in _runs(shape, box, _run_axis(shape, box)):
        file.seek(offset + start * cells.itemsize)
        file.write(cells[index].data)


def _run_axis(shape: Shape, box: Box) -> int:
    """The first axis after which the box spans the grid. From there on its cells lie together in the file."""
    return next(axis for axis in range(len(shape)) if box[axis + 1 :] == whole(shape[axis + 1 :]))


def _runs(shape: Shape, box: Box, axis: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """For each index into the box's axes before `axis`, the position of the run that holds its cells."""
    strides = [math.prod(shape[outer + 1 :]) for outer in range(axis + 1)]
    corner = sum(part.start * stride for part, stride in zip(box, strides, strict=False))
    for index in np.ndindex(box_shape(box)[:axis]):
        yield index, corner + sum(x * stride for x, stride in zip(index, strides, strict=False))
