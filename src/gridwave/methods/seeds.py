"""Where waves start, and under which labels."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.grid.arrays import as_coordinates, as_labels, flat_indices, is_mask, source_cells
from gridwave.methods.terrain import Terrain

ERASED = 2**32 - 1  # the kernels keep this rank for themselves


@dataclass(frozen=True, eq=False)
class Seeds:
    """A wave carries a rank, which is 32 bits wide and in the order of the labels, with 0 for none."""

    cells: NDArray[np.int64]  # flat, passable and strictly ascending
    ranks: NDArray[np.uint32] | None  # None if all have rank 1
    names: NDArray[Any] | None  # the label of each rank from 0, or None if each is its own label
    dtype: np.dtype[Any]  # of the labels

    def blank_ranks(self, shape: tuple[int, ...]) -> NDArray[np.uint32] | None:
        return None if self.ranks is None else np.zeros(shape, np.uint32)

    def labels(self, times: NDArray[np.float64], spread_ranks: NDArray[np.uint32] | None) -> NDArray[Any]:
        """Of each cell, from what a wave left."""
        ranks = (times < np.inf).view(np.uint8) if spread_ranks is None else spread_ranks
        if self.names is not None:
            return self.names[ranks]
        if self.dtype.itemsize == ranks.itemsize and self.dtype.isnative:
            return ranks.view(self.dtype)
        return ranks.astype(self.dtype)


def of_sources(terrain: Terrain, sources: ArrayLike, *, numbered: bool = True) -> Seeds:
    """A mask has label 1. Row k of a list has label k + 1 if they are `numbered`, and must be passable."""
    if is_mask(sources):
        return Seeds(source_cells(sources, terrain.passable), None, None, np.dtype(np.int32))
    shape = terrain.passable.shape
    cells = flat_indices(as_coordinates(sources, shape), shape)
    terrain.check_open(cells, "source")
    if len(cells) > 1:
        return of_cells(terrain, cells, None if numbered else np.ones(len(cells), np.int32))
    return Seeds(cells, None, None, np.dtype(np.int32))


def of_labels(terrain: Terrain, labels: ArrayLike) -> Seeds:
    values = as_labels(labels, terrain.passable.shape)
    cells = np.flatnonzero(values != 0).astype(np.int64, copy=False)
    cells = cells[terrain.passable.reshape(-1)[cells]]
    return _ranked(cells, values.flat[cells])


def of_cells(terrain: Terrain, cells: NDArray[np.int64], labels: NDArray[Any] | None = None) -> Seeds:
    """Labels are positive, and count from 1 by default. A cell that repeats has the least of its labels."""
    if labels is None:
        labels = np.arange(1, len(cells) + 1, dtype=np.int32 if len(cells) < 2**31 else np.int64)
    order = np.lexsort((labels, cells))
    cells, labels = cells[order].astype(np.int64, copy=False), labels[order]
    kept = terrain.passable.reshape(-1)[cells]
    kept[1:] = np.logical_and(kept[1:], cells[1:] != cells[:-1])
    return _ranked(cells[kept], labels[kept])


def _ranked(cells: NDArray[np.int64], labels: NDArray[Any]) -> Seeds:
    if len(labels) == 0 or labels.min() == labels.max():
        return Seeds(cells, None, np.insert(labels[:1], 0, 0), labels.dtype)
    if int(labels.max()) < ERASED:
        return Seeds(cells, labels.astype(np.uint32), None, labels.dtype)
    names, ranks = np.unique(labels, return_inverse=True)
    return Seeds(cells, (ranks + 1).astype(np.uint32), np.insert(names, 0, 0), labels.dtype)
