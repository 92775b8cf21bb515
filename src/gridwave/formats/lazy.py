"""A grid that knows its shape and type at once, and reads its cells a box at a time."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gridwave.errors import InputError, require_extra
from gridwave.formats.memory import require_memory
from gridwave.grid.arrays import Cell, cell_at
from gridwave.grid.geometry import Geometry
from gridwave.grid.options import Progress

Shape: TypeAlias = tuple[int, ...]
Box: TypeAlias = tuple[slice, ...]  # a start and a stop on every axis

UNPLACED = "without the 'geo' extra, where it lies is not read, and no output will say it"

BOX_CELLS = 1 << 21


class SizeError(ValueError):
    """A file declares the size or the place of its cells, but in part, or in a way that is not understood."""


class Sliceable(Protocol):
    """A NumPy or Zarr array."""

    @property
    def shape(self) -> Shape: ...

    @property
    def dtype(self) -> np.dtype[Any]: ...

    def __getitem__(self, box: Box, /) -> Any: ...  # noqa: ANN401


class LazyGrid(ABC):
    """A grid in a file holds no open file between reads, so threads can share it and it can be pickled."""

    is_picture = False  # its values are shades or colours
    is_compressed = False  # reading one cell costs as much as reading its whole grain
    notes: tuple[str, ...] = ()  # what the user should know about the way that it was read
    true_means = "true"  # in a grid of booleans
    chunks: Shape | None = None  # those of a Zarr array or the tiles of a TIFF, which blocks follow
    is_masked = False  # it declares no-data, so its cells come as masked arrays
    geometry: Geometry | None = None
    lacks_extra = False  # it has a geometry, but reading that needs the 'geo' extra
    size_fault: str | None = None  # why the geometry that it declares cannot be used
    files: tuple[Path, ...] = ()  # all that it is read from
    scaling = 1.0, 0.0  # a stored value times the first, plus the second, is the quantity that it stands for
    value_unit: str | None = None  # of that quantity, as the file spells it

    def __init__(self, name: str, shape: Shape, dtype: DTypeLike, grain: Shape | None = None) -> None:
        self.name = name
        self.shape = shape
        self.dtype: np.dtype[Any] = np.dtype(dtype)
        self.grain = grain or (1,) * len(shape)  # the unit that is best read whole: a strip, a slice, a chunk

    @abstractmethod
    def read(self, box: Box) -> NDArray[Any]:
        """The cells of a box that lies inside the grid. The caller must not change them."""

    def inherit(self, other: "LazyGrid") -> None:
        """Take over the traits of the grid that this one is made from."""
        self.is_picture, self.is_compressed = other.is_picture, other.is_compressed
        self.notes, self.chunks = other.notes, other.chunks
        self.scaling, self.value_unit = other.scaling, other.value_unit
        self.geometry, self.lacks_extra, self.files = other.geometry, other.lacks_extra, other.files
        self.size_fault = other.size_fault

    @contextmanager
    def sizing(self) -> Iterator[None]:
        """Keep a `SizeError` as the grid's fault, since its cells are of use without a size."""
        try:
            yield
        except SizeError as error:
            self.geometry, self.size_fault = None, str(error)

    def refuse_unread_size(self) -> None:
        """Say why, if the file declares a geometry that was not read."""
        if self.lacks_extra:
            require_extra("geo", f"reading where {self.name} lies", "rasterio", "pyproj")
        if self.size_fault:
            raise InputError(
                f"{self.name}: its cell size cannot be used, as {self.size_fault}: "
                "give `spacing` as numbers, or count `steps`"
            )

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def __getitem__(self, box: Box) -> NDArray[Any]:
        """As NumPy does, for one slice an axis, without a step."""
        spans = [range(side)[part] for side, part in zip(self.shape, box, strict=True)]
        if any(span.step != 1 for span in spans):
            raise IndexError("a lazy grid is sliced without a step")
        if not all(spans):
            return self.empty(tuple(map(len, spans)))
        return self.read(tuple(slice(span.start, span.stop) for span in spans))

    def empty(self, shape: Shape) -> NDArray[Any]:
        cells = np.empty(shape, self.dtype)
        return np.ma.masked_array(cells, np.zeros(shape, bool)) if self.is_masked else cells

    def parts(
        self, progress: Progress | None = None, grain: Shape | None = None
    ) -> Iterator[tuple[Box, NDArray[Any]]]:
        """The whole grid in boxes of bounded size, each with its cells. A writer may set the `grain`."""
        done = 0
        for box in boxes(self.shape, grain or self.grain):
            cells = self.read(box)
            yield box, cells
            done += cells.size
            if progress:
                progress(done, self.size)

    def load(self, progress: Progress | None = None) -> NDArray[Any]:
        need = self.size * (self.dtype.itemsize + self.is_masked)
        require_memory(need, f"{self.name}: loading {sides(self.shape)} cells")
        array = self.empty(self.shape)
        for box, cells in self.parts(progress):
            array[box] = cells
        return array


class ArrayGrid(LazyGrid):
    """An array that can be sliced already."""

    def __init__(self, name: str, array: Sliceable) -> None:
        self.array, self.chunks = array, stored_chunks(array)
        super().__init__(name, array.shape, array.dtype.newbyteorder("="), self.chunks)
        self.is_masked = type(array) is not np.ndarray and np.ma.isMaskedArray(array)

    def read(self, box: Box) -> NDArray[Any]:
        return (np.asanyarray if self.is_masked else np.asarray)(self.array[box], self.dtype)


class View(LazyGrid):
    """A grid that is made from another, cell for cell. It has that one's traits, and by default its type."""

    def __init__(self, grid: LazyGrid, dtype: DTypeLike | None = None) -> None:
        super().__init__(grid.name, grid.shape, grid.dtype if dtype is None else dtype, grid.grain)
        self.inherit(grid)
        self.grid, self.is_masked = grid, grid.is_masked


class NoData(View):
    """A grid in which the cells of one value are masked."""

    def __init__(self, grid: LazyGrid, nodata: float) -> None:
        super().__init__(grid)
        self.nodata, self.is_masked = nodata, True

    def read(self, box: Box) -> NDArray[Any]:
        cells = self.grid.read(box)
        masked = masked_value(np.ma.getdata(cells), self.nodata)
        return np.ma.masked_array(masked, np.ma.getmask(cells)) if self.grid.is_masked else masked


def masked_value(cells: NDArray[Any], nodata: float) -> NDArray[Any]:
    """Floats meet it as in GDAL: in their own precision, and to four float32 epsilons of its size."""
    if cells.dtype.kind != "f":
        return np.ma.masked_array(cells, cells == float(nodata))
    if math.isnan(nodata):
        return np.ma.masked_array(cells, np.isnan(cells))
    with np.errstate(over="ignore", invalid="ignore"):
        value = cells.dtype.type(nodata)
        mask = cells == value
        # Few files have another value even halfway to it, or so large that a sum with it overflows.
        halfway = np.clip(float(value) / 2, -1e30, 1e30).astype(cells.dtype)
        if value and ((cells <= halfway if value < 0 else cells >= halfway) != mask).any():
            mask |= abs(cells - value) < 2 * np.finfo(np.float32).eps * abs(cells + value)
    return np.ma.masked_array(cells, mask)


def boxes(shape: Shape, grain: Shape) -> Iterator[Box]:
    """Cover a shape with boxes of whole grains, of about `BOX_CELLS` cells, the last axes filled first."""
    if 0 in shape:
        return iter(())
    steps = [min(unit, side) for unit, side in zip(grain, shape, strict=True)]
    for axis in reversed(range(len(shape))):
        steps[axis] = min(shape[axis], steps[axis] * max(1, BOX_CELLS // math.prod(steps)))
    return _cut(shape, steps)


def _cut(shape: Shape, steps: list[int]) -> Iterator[Box]:
    """Not `itertools.product`, which would first list all the cuts of each axis."""
    for start in range(0, shape[0], steps[0]):
        for rest in _cut(shape[1:], steps[1:]) if shape[1:] else [()]:
            yield slice(start, min(start + steps[0], shape[0])), *rest


def stored_chunks(array: object) -> Shape | None:
    chunks = getattr(array, "chunks", None)  # Dask lists all lengths on each axis
    return None if chunks is None else tuple(int(np.max(side)) for side in chunks)


def whole(shape: Shape) -> Box:
    return tuple(slice(0, side) for side in shape)


def corner_of(box: Box) -> Cell:
    return tuple(part.start for part in box)


def cell_in(corner: Cell, values: NDArray[Any]) -> Cell:
    """Where in the grid the first true or largest value lies, of a box that starts at `corner`."""
    within = cell_at(int(values.argmax()), values.shape)
    return tuple(start + x for start, x in zip(corner, within, strict=True))


def box_shape(box: Box) -> Shape:
    return tuple(part.stop - part.start for part in box)


def sides(shape: Shape) -> str:
    return " x ".join(map(str, shape))


def check_grid(name: str, shape: Shape, dtype: np.dtype[Any]) -> None:
    """Refuse what a file may hold but is no grid of numbers."""
    if dtype.kind not in "biuf":
        raise InputError(f"{name}: expected booleans, integers or real numbers, found {dtype}")
    if not shape or min(shape) < 1:
        raise InputError(f"{name}: expected a grid with at least one axis and one cell, found shape {shape}")
