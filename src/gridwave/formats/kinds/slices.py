"""A folder of 2-D files as one volume, in natural order: 2 before 10."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.colours import is_colour
from gridwave.formats.grids import open_grid
from gridwave.formats.kind import Hints
from gridwave.formats.kinds.series import in_order
from gridwave.formats.lazy import Box, LazyGrid, box_shape, sides

SUFFIXES = (".tif", ".tiff", ".png", ".bmp", ".gif", ".jpg", ".jpeg", ".npy")


def read(path: Path, hints: Hints) -> LazyGrid:
    return Slices(path, replace(hints, is_slice=True))


class Slices(LazyGrid):
    """A slice is opened again for each read, which keeps this small to pickle."""

    def __init__(self, folder: Path, hints: Hints) -> None:
        self.folder, self.hints = folder.absolute(), hints
        self.names, notes = in_order(folder, _slice_names(folder))
        first = open_grid(folder / self.names[0], hints)
        if first.ndim != 2:
            raise InputError(f"{first.name}: a slice must have 2 axes, found {sides(first.shape)} cells")
        super().__init__(str(folder), (len(self.names), *first.shape), first.dtype, (1, *first.grain))
        self.inherit(first)
        self.is_compressed = True  # even where it is not, opening a file for each block is slow
        self.notes += notes
        self.is_masked = first.is_masked
        for name in self.names[1:]:
            self.is_masked |= self._open(folder / name).is_masked

    def read(self, box: Box) -> NDArray[Any]:
        cells = self.empty(box_shape(box))
        for layer, name in enumerate(self.names[box[0]]):
            cells[layer] = self._open(self.folder / name).read(box[1:])
        return cells

    def _open(self, path: Path) -> LazyGrid:
        grid = open_grid(path, self.hints)
        if grid.shape != self.shape[1:]:
            raise InputError(
                f"{path}: slices must be of one size: it has {sides(grid.shape)} cells, "
                f"but {self.names[0]} has {sides(self.shape[1:])}"
            )
        if grid.dtype != self.dtype:
            raise InputError(
                f"{path}: slices must be of one type: it holds {_kind(grid)}, "
                f"but {self.names[0]} holds {_kind(self)}"
            )
        if (grid.scaling, grid.value_unit) != (self.scaling, self.value_unit):
            raise InputError(f"{path}: slices must have one scale and unit, but {self.names[0]} has another")
        return grid


def _kind(grid: LazyGrid) -> str:
    return f"{grid.dtype.itemsize * 2}-bit colours" if is_colour(grid.dtype) else grid.dtype.name


def _slice_names(folder: Path) -> list[str]:
    """Hidden files, notes and subfolders are passed over."""
    paths = [path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES and not path.is_dir()]
    names = [path.name for path in paths if not path.name.startswith(".")]
    if not names:
        raise InputError(f"{folder}: the folder holds no slices ({', '.join(SUFFIXES)})")
    return names
