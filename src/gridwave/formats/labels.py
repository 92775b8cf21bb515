"""A Raster that marks sources: a mask if it has one nonzero value, and else labels."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.lazy import Box, LazyGrid, View, cell_in, corner_of
from gridwave.formats.passable import PassableGrid, Rule
from gridwave.formats.raster import Raster
from gridwave.formats.views import as_numbers, stored_of


class _Labels(View):
    """No-data is 0. Whole numbers stored as floats, as ImageJ's 32-bit images are, become integers."""

    def __init__(self, grid: LazyGrid) -> None:
        super().__init__(grid, None if grid.dtype.kind in "iu" else np.int64)
        self.is_masked = False

    def read(self, box: Box) -> NDArray[Any]:
        labels: NDArray[Any] = np.ma.filled(self.grid.read(box), 0)
        wrong = labels < 0
        if labels.dtype.kind == "f":
            wrong |= (labels != np.rint(labels)) | (labels >= np.float32(2**53))
        if wrong.any():
            found, cell = labels[wrong][0], ",".join(map(str, cell_in(corner_of(box), wrong)))
            raise InputError(f"{self.name}: labels are whole numbers from 0 up, found {found} at {cell}")
        return labels.astype(self.dtype, copy=False)


def label_grid(raster: Raster, name: str) -> LazyGrid:
    """A picture with a palette of colours gives its indices."""
    grid = stored_of(raster, name)
    return _Labels(as_numbers(raster._indices() if grid.is_picture and raster._indices else grid, "labels"))


def as_marks(raster: Raster) -> tuple[LazyGrid, list[int] | None]:
    """A mask and None, or a grid of labels and those labels. Of two colours, the lighter marks."""
    stored = stored_of(raster, "sources")
    as_numbers(stored, "the marks of sources")
    with suppress(InputError):  # The rule finds a third value as it reads.
        mask = PassableGrid(stored, Rule())
        for _ in mask.parts():
            pass
        return mask, None
    grid = label_grid(raster, "sources")
    labels = [np.unique(part[part != 0]) for _, part in grid.parts()]
    return grid, np.unique(np.concatenate(labels)).tolist()
