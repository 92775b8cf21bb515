"""The layers and the sources, as the driver hands them out: in pieces, read where needed."""

import sys
import zlib
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import zarr
from numpy.typing import NDArray
from zarr.storage import LocalStore, MemoryStore, StorePath

from gridwave.blocks.contents import Contents, Layers
from gridwave.blocks.layout import Layout
from gridwave.blocks.question import Question
from gridwave.errors import InputError
from gridwave.formats.lazy import ArrayGrid, Box, Shape, cell_in, corner_of
from gridwave.grid.arrays import Mask, as_mask, blocked_cell, flat_indices
from gridwave.methods.terrain import as_terrain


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
            raise InputError(
                f"cannot read the input in the block that starts at {corner_of(self.box)}: {error}"
            ) from error
        return cells


class Piece(NamedTuple):
    """One block of the input. Each array is `Stored`, or a slice of a NumPy or a Dask array."""

    corner: Shape
    passable: Any
    cost: Any  # or None
    elevation: Any  # or None
    source_grids: list[tuple[Any, int | None]]  # a mask with its label, or a grid of labels with None
    source_boxes: list[tuple[Box, int]]  # in the block
    source_cells: NDArray[np.int64]  # coordinates in the whole grid
    cell_labels: NDArray[Any]
    wants_labels: bool


def read_piece(piece: Piece) -> tuple[Contents, NDArray[np.uint64]]:
    """A block, and the distinct labels of its sources, whether they are passable or not."""
    mask = as_mask(np.ma.filled(_read(piece.passable), 0))
    layers = Layers(mask, None, None)
    if piece.cost is not None or piece.elevation is not None:
        cost, elevation = (None if part is None else _read(part) for part in (piece.cost, piece.elevation))
        terrain = as_terrain(mask, cost=cost, elevation=elevation, origin=piece.corner)
        numbers = (_where_open(layer, terrain.passable) for layer in (terrain.cost, terrain.elevation))
        layers = Layers(terrain.passable, *numbers)
    cells, labels = _read_sources(piece, layers.passable)
    is_open = layers.passable.reshape(-1)[cells]
    if not is_open.any():
        return Contents(layers, None, None), np.unique(labels)
    sources = np.zeros(mask.shape, bool)
    sources.reshape(-1)[cells[is_open]] = True
    kept = _least_labels(cells[is_open], labels[is_open]) if piece.wants_labels else None
    return Contents(layers, sources, kept), np.unique(labels)


def _read(part: Any) -> NDArray[Any]:  # noqa: ANN401
    """With its mask, if it is a masked array."""
    return np.asanyarray(
        part.read() if isinstance(part, Stored) else part.compute() if is_dask(part) else part
    )


def _where_open(layer: NDArray[Any] | None, passable: Mask) -> NDArray[Any] | None:
    """The form that is digested: zeros in blocked cells, and the narrower float that loses nothing."""
    if layer is None:
        return None
    kept = np.zeros(layer.shape, np.float32 if np.can_cast(layer.dtype, np.float32) else np.float64)
    np.copyto(kept, layer, where=passable)
    return kept


def _read_sources(piece: Piece, passable: Mask) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
    """The flat cells of all sources, which may repeat, and their labels if those are wanted."""
    parts: list[tuple[NDArray[Any], Any]] = [(_source_cells(piece, passable), piece.cell_labels)]
    for part, label in piece.source_grids:
        grid = np.ma.filled(_read(part), 0) if label else _as_labels(_read(part), piece.corner)
        cells = np.flatnonzero(grid)
        parts.append((cells, label or grid.flat[cells]))
    for box, label in piece.source_boxes:
        in_box = np.zeros(passable.shape, bool)
        in_box[box] = True
        parts.append((np.flatnonzero(in_box), label))
    labels = [np.broadcast_to(label, len(cells)) for cells, label in parts if piece.wants_labels]
    joined = np.concatenate([np.empty(0), *labels], dtype=np.uint64, casting="unsafe")
    return np.concatenate([cells for cells, _ in parts]), joined


def _least_labels(cells: NDArray[np.int64], labels: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """One for each distinct cell, in C order."""
    order = np.lexsort((labels, cells))
    least: NDArray[np.uint64] = labels[order[np.diff(cells[order], prepend=-1) != 0]]
    return least


def _source_cells(piece: Piece, passable: Mask) -> NDArray[np.int64]:
    """The flat cells of the sources that were named by their coordinates, which must be passable."""
    cells = flat_indices(piece.source_cells - piece.corner, passable.shape)
    if not (is_open := passable.reshape(-1)[cells]).all():
        raise blocked_cell(tuple(piece.source_cells[is_open.argmin()].tolist()), "source")
    return cells


def _as_labels(given: NDArray[Any], corner: Shape) -> NDArray[Any]:
    labels: NDArray[Any] = np.ma.filled(given, 0)
    if (least := labels.min()) < 0:
        raise InputError(f"labels must be 0 or more, found {least} at {cell_in(corner, labels == least)}")
    return labels


class Inputs:
    """Cuts the input into pieces, and loads nothing that a worker can load itself."""

    def __init__(self, question: Question, layout: Layout) -> None:
        self._layout, self._wants_labels = layout, question.label_type is not None
        self._layers = list(map(_anchored, question.layers))
        cells, labels, self._boxes, grids = question.sources
        self._grids = [(_anchored(grid), label) for grid, label in grids]
        blocks = flat_indices(cells // layout.chunks, layout.counts)
        order = np.argsort(blocks, kind="stable")
        self._cells, self._labels, self._blocks = cells[order], labels[order], blocks[order]

    def piece(self, block: int) -> Piece:
        box = self._layout.box(block)
        start, stop = np.searchsorted(self._blocks, [block, block + 1])
        passable, cost, elevation = (None if layer is None else _cut(layer, box) for layer in self._layers)
        return Piece(
            corner_of(box),
            passable,
            cost,
            elevation,
            [(_cut(grid, box), label) for grid, label in self._grids],
            [(inside, label) for other, label in self._boxes if (inside := _overlap(box, other))],
            self._cells[start:stop],
            self._labels[start:stop],
            self._wants_labels,
        )


def _overlap(box: Box, other: Box) -> Box | None:
    """The cells of a box that also lie in another, counted from its own corner."""
    spans = [
        (max(b.start - a.start, 0), min(a.stop, b.stop) - a.start) for a, b in zip(box, other, strict=True)
    ]
    return tuple(slice(*span) for span in spans) if all(start < stop for start, stop in spans) else None


def _anchored(grid: Any) -> Any:  # noqa: ANN401
    """The bare array, so that a piece holds only its own cells. A worker has another current folder."""
    if isinstance(grid, ArrayGrid):
        grid = grid.array
    if isinstance(grid, zarr.Array) and isinstance(grid.store, LocalStore):
        store = LocalStore(grid.store.root.resolve(), read_only=True)
        return zarr.Array(zarr.AsyncArray(grid.metadata, StorePath(store, grid.path)))
    return grid


def is_dask(value: object) -> bool:
    module = sys.modules.get("dask.array")  # slow to import, and whoever holds such an array has done so
    return module is not None and isinstance(value, module.Array)


def _cut(grid: Any, box: Box) -> object:  # noqa: ANN401
    in_memory = isinstance(grid, zarr.Array) and isinstance(grid.store, MemoryStore)
    if in_memory or isinstance(grid, np.ndarray) or is_dask(grid):
        return grid[box]
    return Stored(grid, box)
