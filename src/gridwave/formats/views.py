"""Views of a grid: in memory, decoded once, as numbers, or less the cells that other grids block."""

import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.colours import is_colour, is_grey
from gridwave.formats.lazy import ArrayGrid, Box, LazyGrid, View, whole
from gridwave.formats.raster import Raster
from gridwave.grid.arrays import as_array


def as_lazy(values: Any, name: str) -> LazyGrid:  # noqa: ANN401
    """Any array as a grid. A Zarr or a Dask array is not loaded."""
    if isinstance(values, LazyGrid):
        return values
    if not isinstance(getattr(values, "dtype", None), np.dtype):
        values = as_array(values, name)
    return ArrayGrid(name, values)


def grid_of(raster: Raster, name: str) -> LazyGrid:
    """A Raster's values, with the traits of their file. `name` stands in if there is no file."""
    if raster._stored is None or isinstance(raster.values, LazyGrid):
        return as_lazy(raster.values, name)
    grid = _in_memory(raster._stored, raster.values)
    grid.scaling = LazyGrid.scaling
    return grid


def stored_of(raster: Raster, name: str) -> LazyGrid:
    """As `grid_of`, but before the scale and offset that the file declares."""
    return raster._stored or as_lazy(raster.values, name)


def is_in_memory(grid: object) -> bool:
    return isinstance(grid, ArrayGrid) and isinstance(grid.array, np.ndarray)


def loaded(grid: LazyGrid) -> ArrayGrid:
    """The same grid in memory. One that is there already is not copied."""
    return grid if isinstance(grid, ArrayGrid) and is_in_memory(grid) else _in_memory(grid, grid.load())


def array_of(grid: LazyGrid) -> NDArray[Any]:
    return np.asanyarray(loaded(grid).array)


def _in_memory(grid: LazyGrid, values: NDArray[Any]) -> ArrayGrid:
    copy = ArrayGrid(grid.name, values)
    copy.inherit(grid)
    copy.is_compressed, copy.true_means = False, grid.true_means
    return copy


def decoded_once(grid: LazyGrid) -> LazyGrid:
    """A grid that can only be decoded whole, as a picture is, keeps its cells after the first read."""
    return _DecodedOnce(grid) if grid.is_compressed and grid.grain == grid.shape else grid


class _DecodedOnce(View):
    def __init__(self, grid: LazyGrid) -> None:
        super().__init__(grid)
        self.grain, self.is_compressed, self.true_means = (1,) * grid.ndim, False, grid.true_means
        self._cells: NDArray[Any] | None = None

    def read(self, box: Box) -> NDArray[Any]:
        if self._cells is None:
            self._cells = self.grid.read(whole(self.shape))
        return self._cells[box]


def values_at(grid: LazyGrid, cells: NDArray[np.int64]) -> NDArray[Any]:
    """The values of some cells inside a grid. Cells that lie close together share one read."""
    if is_in_memory(grid):
        found: NDArray[Any] = array_of(grid)[*cells.T]
        return found
    values = grid.empty((len(cells),))
    keys = cells // np.maximum(grid.grain, 64)
    order = np.lexsort(keys.T)
    for group in np.split(order, np.flatnonzero(np.diff(keys[order], axis=0).any(axis=1)) + 1):
        if len(group):
            low, high = cells[group].min(axis=0), cells[group].max(axis=0) + 1
            values[group] = grid.read(tuple(map(slice, low.tolist(), high.tolist())))[*(cells[group] - low).T]
    return values


def as_numbers(grid: LazyGrid, what: str) -> LazyGrid:
    """A picture's greys count as numbers, and any other colour is refused. `what` names them, as "costs"."""
    if grid.dtype.kind == "U":
        raise InputError(f"{grid.name}: {what} are numbers, found characters")
    return _Greys(grid, what) if is_colour(grid.dtype) else grid


class _Greys(View):
    def __init__(self, grid: LazyGrid, what: str) -> None:
        super().__init__(grid, grid.dtype["r"])
        self.what = what

    def read(self, box: Box) -> NDArray[Any]:
        values = self.grid.read(box)
        if not is_grey(values):
            raise InputError(
                f"{self.name}: {self.what} are numbers or grey levels, found colours or transparency"
            )
        return values["r"]


class OpenGrid(LazyGrid):
    """The passable cells, less those that no-data or infinity blocks in any of the other `layers`."""

    def __init__(self, passable: LazyGrid, *layers: LazyGrid) -> None:
        super().__init__(passable.name, passable.shape, bool, passable.grain)
        self.passable, self.layers = passable, layers

    def read(self, box: Box) -> NDArray[Any]:
        mask: NDArray[Any] = np.ma.filled(self.passable.read(box), 0) != 0
        for layer in self.layers:
            mask &= np.ma.filled(layer.read(box) != np.inf, False)
        return mask


class SharedGrid(View):
    """A file that gives both the mask and the costs. A thread that asks twice for a box decodes it once."""

    def __init__(self, grid: LazyGrid) -> None:
        super().__init__(grid)
        self._thread = threading.local()

    def __reduce__(self) -> tuple[Any, ...]:
        return SharedGrid, (self.grid,)

    def read(self, box: Box) -> NDArray[Any]:
        last_box, cells = vars(self._thread).pop("last", (None, None))
        if last_box != box:
            cells = self.grid.read(box)
            self._thread.last = box, cells
        found: NDArray[Any] = cells
        return found
