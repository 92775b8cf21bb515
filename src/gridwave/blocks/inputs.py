"""The mask, the cost and the sources, as the driver hands them out: in pieces, read where needed."""

import sys
import zlib
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import zarr
from numpy.typing import NDArray
from zarr.storage import LocalStore, MemoryStore, StorePath

from gridwave.blocks.ground import Contents, Ground
from gridwave.blocks.layout import Layout
from gridwave.blocks.sources import Face, Several
from gridwave.errors import InputError
from gridwave.formats.lazy import Box, Shape
from gridwave.grid.arrays import (
    Cell,
    Mask,
    as_array,
    as_coordinates,
    as_mask,
    blocked_cell,
    check_shape,
    is_mask,
)
from gridwave.methods.terrain import as_terrain


class BlockedSourceError(InputError):
    cell: Cell


@dataclass(frozen=True)
class Stored:
    """A box of an array that lies in a store or a file. It pickles without its cells."""

    array: Any
    box: Box

    def read(self) -> NDArray[Any]:
        array = self.array
        # Zarr would read the fill value from a folder that this machine does not have.
        is_local = isinstance(array, zarr.Array) and isinstance(array.store, LocalStore)
        if is_local and not (folder := array.store.root / array.path).is_dir():
            raise InputError(f"{folder}: no such folder; every worker must see the input at this path")
        try:
            cells: NDArray[Any] = np.asanyarray(array[self.box])
        except InputError:
            raise
        except (RuntimeError, EOFError, ValueError, zlib.error) as error:
            corner = tuple(part.start for part in self.box)
            raise InputError(
                f"cannot read the input in the block that starts at {corner}: {error}"
            ) from error
        return cells


class Piece(NamedTuple):
    """One block of the input. Each array is `Stored`, or a slice of a NumPy or a Dask array."""

    corner: Shape
    passable: Any
    cost: Any  # or None
    source_masks: list[Any]
    source_faces: list[Face]
    source_cells: NDArray[np.int64]  # coordinates in the whole grid


def read_piece(piece: Piece) -> tuple[Contents, int]:
    """A block, and how many of its cells the mask lets pass, whatever their cost."""
    mask = _read_mask(piece.passable)
    ground = Ground(mask, None)
    if piece.cost is not None:
        terrain = as_terrain(mask, cost=_read(piece.cost), origin=piece.corner)
        assert terrain.cost is not None
        cost = np.zeros(mask.shape, _cost_type(terrain.cost.dtype))
        np.copyto(cost, terrain.cost, where=terrain.passable)
        ground = Ground(terrain.passable, cost)
    return Contents(ground, _read_sources(piece, ground.passable)), int(np.count_nonzero(mask))


def _read(part: Any) -> NDArray[Any]:  # noqa: ANN401
    """With its mask, if it is a masked array."""
    return np.asanyarray(
        part.read() if isinstance(part, Stored) else part.compute() if is_dask(part) else part
    )


def _read_mask(part: Any) -> Mask:  # noqa: ANN401
    return as_mask(np.ma.filled(_read(part), 0))


def _cost_type(given: np.dtype[Any]) -> np.dtype[Any]:
    """The narrower of the two floating types that loses nothing, so that a rim can carry the costs."""
    return np.dtype(np.float32 if np.can_cast(given, np.float32) else np.float64)


def _read_sources(piece: Piece, passable: Mask) -> Mask | None:
    if not (piece.source_masks or piece.source_faces or len(piece.source_cells)):
        return None
    sources = np.zeros(passable.shape, bool)
    for part in piece.source_masks:
        np.logical_or(sources, _read_mask(part), out=sources)
    for face in piece.source_faces:
        np.moveaxis(sources, face.axis, 0)[face.index - piece.corner[face.axis]] = True
    cells = tuple((piece.source_cells - piece.corner).T)
    if not (is_open := passable[cells]).all():
        cell = tuple(piece.source_cells[is_open.argmin()].tolist())
        error = BlockedSourceError(*blocked_cell(cell, "source").args)
        error.cell = cell
        raise error
    sources[cells] = True
    np.logical_and(sources, passable, out=sources)
    return sources if sources.any() else None


class Inputs:
    """Cuts the input into pieces, and loads nothing that a worker can load itself."""

    def __init__(self, passable: Any, cost: Any, sources: Any, layout: Layout) -> None:  # noqa: ANN401
        self._passable, self._cost, self._layout = passable, cost, layout
        self.cost_type = None if cost is None else _cost_type(cost.dtype)
        self._masks: list[Any] = []
        self._faces: list[Face] = []
        cells = [np.empty((0, len(layout.shape)), np.int64)]
        for part in sources.parts if isinstance(sources, Several) else [sources]:
            if isinstance(part, Face):
                self._faces.append(part)
            elif is_mask(part):
                self._masks.append(as_mask_grid(part, "sources"))
                check_shape(self._masks[-1], layout.shape, "sources")
            else:
                cells.append(as_coordinates(_unless_a_mask(part, layout), layout.shape))
        self._cells = np.concatenate(cells)
        blocks = np.zeros(len(self._cells), np.int64)
        for column, side, count in zip(self._cells.T, layout.chunks, layout.counts, strict=True):
            blocks = blocks * count + column // side
        order = np.argsort(blocks, kind="stable")
        self._cells, self._blocks = self._cells[order], blocks[order]

    def piece(self, block: int) -> Piece:
        box = self._layout.box(block)
        start, stop = np.searchsorted(self._blocks, [block, block + 1])
        return Piece(
            tuple(part.start for part in box),
            _cut(self._passable, box),
            None if self._cost is None else _cut(self._cost, box),
            [_cut(mask, box) for mask in self._masks],
            [face for face in self._faces if box[face.axis].start <= face.index < box[face.axis].stop],
            self._cells[start:stop],
        )


def as_mask_grid(value: Any, name: str) -> Any:  # noqa: ANN401
    grid = _as_grid(value, name)
    if 0 not in grid.shape:
        as_mask(np.zeros((1,) * len(grid.shape), grid.dtype), name)
    return grid


def as_cost_grid(value: Any, shape: Shape) -> Any:  # noqa: ANN401
    grid = _as_grid(value, "cost")
    as_terrain([True], cost=np.zeros(1, grid.dtype))
    check_shape(grid, shape, "cost")
    return grid


def _as_grid(value: Any, name: str) -> Any:  # noqa: ANN401
    """An array that can be sliced. None of it is loaded."""
    if isinstance(value, np.ma.MaskedArray):
        return value
    if isinstance(value, np.ndarray) or not isinstance(getattr(value, "dtype", None), np.dtype):
        value = as_array(value, name)
    if any(side != side for side in value.shape):
        raise InputError(f"{name} has chunks of unknown size: call its compute_chunk_sizes() first")
    if isinstance(value, zarr.Array) and isinstance(value.store, LocalStore):
        store = LocalStore(value.store.root.resolve(), read_only=True)  # a worker has another current folder
        return zarr.Array(zarr.AsyncArray(value.metadata, StorePath(store, value.path)))
    return value


def stored_chunks(grid: Any) -> tuple[int, ...] | None:  # noqa: ANN401
    chunks = getattr(grid, "chunks", None)  # Dask lists all lengths on each axis
    return None if chunks is None else tuple(int(np.max(side)) for side in chunks)


def is_dask(value: object) -> bool:
    module = sys.modules.get("dask.array")  # slow to import, and whoever holds such an array has done so
    return module is not None and isinstance(value, module.Array)


def _cut(grid: Any, box: Box) -> object:  # noqa: ANN401
    in_memory = isinstance(grid, zarr.Array) and isinstance(grid.store, MemoryStore)
    if in_memory or isinstance(grid, np.ndarray) or is_dask(grid):
        return grid[box]
    return Stored(grid, box)


def _unless_a_mask(sources: Any, layout: Layout) -> Any:  # noqa: ANN401
    """Stand in for a large array that cannot be coordinates, so that it is refused without being loaded."""
    shape: Shape | None = getattr(sources, "shape", None)
    if shape == layout.shape and (len(shape) > 2 or shape[-1] != len(shape)):
        return np.broadcast_to(np.zeros((), sources.dtype), shape)
    return sources
