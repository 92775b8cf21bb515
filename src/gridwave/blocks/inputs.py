"""The layers and the sources, as the driver hands them out: in pieces, read where needed."""

import sys
import zlib
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import zarr
from numpy.typing import NDArray
from zarr.storage import LocalStore, MemoryStore, StorePath

from gridwave.blocks.contents import Contents, Layers, cell_in
from gridwave.blocks.layout import Layout
from gridwave.blocks.sources import Face, Labelled, Labels, Several
from gridwave.errors import InputError
from gridwave.formats.lazy import Box, Shape
from gridwave.grid.arrays import (
    Cell,
    Mask,
    as_array,
    as_coordinates,
    as_labels,
    as_mask,
    blocked_cell,
    check_shape,
    flat_indices,
    is_mask,
)
from gridwave.methods.layers import as_layer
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
    elevation: Any  # or None
    source_grids: list[tuple[Any, int | None]]  # a mask with its label, or a grid of labels with None
    source_faces: list[tuple[Face, int]]
    source_cells: NDArray[np.int64]  # coordinates in the whole grid
    cell_labels: NDArray[np.uint64]
    wants_labels: bool


def read_piece(piece: Piece) -> tuple[Contents, int]:
    """A block, and how many of its cells the mask lets pass, whatever their cost."""
    mask = _read_mask(piece.passable)
    layers = Layers(mask, None, None)
    if piece.cost is not None or piece.elevation is not None:
        cost, elevation = (None if part is None else _read(part) for part in (piece.cost, piece.elevation))
        terrain = as_terrain(mask, cost=cost, elevation=elevation, origin=piece.corner)
        numbers = (_where_open(layer, terrain.passable) for layer in (terrain.cost, terrain.elevation))
        layers = Layers(terrain.passable, *numbers)
    return Contents(layers, *_read_sources(piece, layers.passable)), int(np.count_nonzero(layers.passable))


def _read(part: Any) -> NDArray[Any]:  # noqa: ANN401
    """With its mask, if it is a masked array."""
    return np.asanyarray(
        part.read() if isinstance(part, Stored) else part.compute() if is_dask(part) else part
    )


def _read_mask(part: Any) -> Mask:  # noqa: ANN401
    return as_mask(np.ma.filled(_read(part), 0))


def _where_open(layer: NDArray[Any] | None, passable: Mask) -> NDArray[Any] | None:
    """The form that is digested: zeros in blocked cells, and the narrower float that loses nothing."""
    if layer is None:
        return None
    kept = np.zeros(layer.shape, np.float32 if np.can_cast(layer.dtype, np.float32) else np.float64)
    np.copyto(kept, layer, where=passable)
    return kept


def _read_sources(piece: Piece, passable: Mask) -> tuple[Mask | None, NDArray[Any] | None]:
    """The passable sources, and their labels. A cell that is given twice has the least of its labels."""
    cells, labels = [_source_cells(piece, passable)], [piece.cell_labels]
    for part, label in piece.source_grids:
        given = _read(part)
        grid = np.ma.filled(given, 0) if label else _as_labels(given, piece.corner)
        cells.append(np.flatnonzero(np.logical_and(grid, passable)))
        labels.append(np.broadcast_to(label, len(cells[-1])) if label else grid.flat[cells[-1]])
    for face, label in piece.source_faces:
        on_face = np.zeros(passable.shape, bool)
        np.moveaxis(on_face, face.axis, 0)[face.index - piece.corner[face.axis]] = True
        cells.append(np.flatnonzero(on_face & passable))
        labels.append(np.broadcast_to(label, len(cells[-1])))
    flat = np.concatenate(cells)
    if not len(flat):
        return None, None
    sources = np.zeros(passable.shape, bool)
    sources.reshape(-1)[flat] = True
    if not piece.wants_labels:
        return sources, None
    joined = np.concatenate(labels, dtype=np.uint64, casting="unsafe")
    order = np.lexsort((joined, flat))
    return sources, joined[order[np.unique(flat[order], return_index=True)[1]]]


def _source_cells(piece: Piece, passable: Mask) -> NDArray[np.int64]:
    """The flat cells of the sources that were named by their coordinates, which must be passable."""
    cells = flat_indices(piece.source_cells - piece.corner, passable.shape)
    if not (is_open := passable.reshape(-1)[cells]).all():
        cell = tuple(piece.source_cells[is_open.argmin()].tolist())
        error = BlockedSourceError(*blocked_cell(cell, "source").args)
        error.cell = cell
        raise error
    return cells


def _as_labels(given: NDArray[Any], corner: Shape) -> NDArray[Any]:
    labels: NDArray[Any] = np.ma.filled(given, 0)
    if (least := labels.min()) < 0:
        raise InputError(f"labels must be 0 or more, found {least} at {cell_in(corner, labels == least)}")
    return labels


class Inputs:
    """Cuts the input into pieces, and loads nothing that a worker can load itself."""

    def __init__(
        self,
        layout: Layout,
        layers: tuple[Any, Any, Any],
        sources: Any,  # noqa: ANN401
        wants_labels: bool,
    ) -> None:
        """`layers` are the mask, the cost and the elevation."""
        self._layout, self._layers, self._wants_labels = layout, layers, wants_labels
        self._grids: list[tuple[Any, int | None]] = []
        self._faces: list[tuple[Face, int]] = []
        cells, labels = [np.empty((0, len(layout.shape)), np.int64)], [np.empty(0, np.uint64)]
        for given in sources.parts if isinstance(sources, Several) else [sources]:
            part, label = (given.part, given.label) if isinstance(given, Labelled) else (given, None)
            if isinstance(part, Face):
                self._faces.append((part, label or 1))
            elif isinstance(part, Labels):
                self._grids.append((_as_label_grid(part.grid, layout.shape), None))
            elif is_mask(part):
                self._grids.append((as_mask_grid(part, "sources"), label or 1))
                check_shape(self._grids[-1][0], layout.shape, "sources")
            else:
                cells.append(as_coordinates(_unless_a_mask(part, layout), layout.shape))
                numbers = np.arange(1, len(cells[-1]) + 1) if label is None else label
                labels.append(np.broadcast_to(numbers, len(cells[-1])).astype(np.uint64))
        self._cells = np.concatenate(cells)
        blocks = np.zeros(len(self._cells), np.int64)
        for column, side, count in zip(self._cells.T, layout.chunks, layout.counts, strict=True):
            blocks = blocks * count + column // side
        order = np.argsort(blocks, kind="stable")
        self._cells, self._labels, self._blocks = (
            self._cells[order],
            np.concatenate(labels)[order],
            blocks[order],
        )

    def piece(self, block: int) -> Piece:
        box = self._layout.box(block)
        start, stop = np.searchsorted(self._blocks, [block, block + 1])
        passable, cost, elevation = (None if layer is None else _cut(layer, box) for layer in self._layers)
        return Piece(
            tuple(part.start for part in box),
            passable,
            cost,
            elevation,
            [(_cut(grid, box), label) for grid, label in self._grids],
            [
                (face, n)
                for face, n in self._faces
                if box[face.axis].start <= face.index < box[face.axis].stop
            ],
            self._cells[start:stop],
            self._labels[start:stop],
            self._wants_labels,
        )


def as_mask_grid(value: Any, name: str) -> Any:  # noqa: ANN401
    grid = _as_grid(value, name)
    if 0 not in grid.shape:
        as_mask(np.zeros((1,) * len(grid.shape), grid.dtype), name)
    return grid


def as_number_grid(value: Any, shape: Shape, name: str) -> Any:  # noqa: ANN401
    if value is None:
        return None
    grid = _as_grid(value, name)
    as_layer(np.zeros(1, grid.dtype), np.ones(1, bool), name, copy=False)
    check_shape(grid, shape, name)
    return grid


def _as_label_grid(value: Any, shape: Shape) -> Any:  # noqa: ANN401
    grid = _as_grid(value, "labels")
    as_labels(np.zeros(1, grid.dtype), (1,))
    check_shape(grid, shape, "labels")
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
