"""Where waves start, and under which labels."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

ERASED = 2**32 - 1  # the kernels keep this rank for themselves


@dataclass(frozen=True, eq=False)
class Seeds:
    """The cells where a wave starts. Kernels carry each label as a 32-bit *rank*, in the labels' order."""

    cells: NDArray[np.int64]  # flat, passable and strictly ascending
    ranks: NDArray[np.uint32] | None  # None if all have rank 1; rank 0 means no label
    names: NDArray[Any] | None  # the label of each rank from 0, or None if each is its own label
    dtype: np.dtype[Any]  # of the labels

    def blank_ranks(self, shape: tuple[int, ...]) -> NDArray[np.uint32] | None:
        return None if self.ranks is None else np.zeros(shape, np.uint32)

    def labels(self, times: NDArray[np.float64], spread_ranks: NDArray[np.uint32] | None) -> NDArray[Any]:
        """The label of each cell, from the times and the ranks that a wave left."""
        return self.named((times < np.inf).view(np.uint8) if spread_ranks is None else spread_ranks)

    def labels_at(self, cells: NDArray[np.int64]) -> NDArray[Any]:
        """The labels of some of the seeds' own cells."""
        return self.named(
            np.ones(len(cells), np.uint8)
            if self.ranks is None
            else self.ranks[self.cells.searchsorted(cells)]
        )

    def named(self, ranks: NDArray[Any]) -> NDArray[Any]:
        """The label of each rank."""
        if self.names is not None:
            labels: NDArray[Any] = self.names[ranks]
            return labels
        if self.dtype.itemsize == ranks.itemsize and self.dtype.isnative:
            return ranks.view(self.dtype)
        return ranks.astype(self.dtype)


def of_one_label(cells: NDArray[np.int64]) -> Seeds:
    """Passable cells that all have label 1. A cell may repeat."""
    return Seeds(cells if _is_ascending(cells) else np.unique(cells), None, None, np.dtype(np.int32))


def of_cells(cells: NDArray[np.int64], labels: NDArray[Any] | None = None) -> Seeds:
    """Passable cells with positive labels, by default from 1 up. A cell that repeats has its least label."""
    if labels is None:
        labels = np.arange(1, len(cells) + 1, dtype=np.int32 if len(cells) < 2**31 else np.int64)
    if not _is_ascending(cells):
        order = np.lexsort((labels, cells))
        order = order[np.diff(cells[order], prepend=-1) != 0]
        cells, labels = cells[order], labels[order]
    cells = cells.astype(np.int64, copy=False)
    if len(labels) == 0 or labels.min() == labels.max():
        return Seeds(cells, None, np.insert(labels[:1], 0, 0), labels.dtype)
    if int(labels.max()) < ERASED:
        return Seeds(cells, labels.astype(np.uint32), None, labels.dtype)
    names, ranks = np.unique(labels, return_inverse=True)
    return Seeds(cells, (ranks + 1).astype(np.uint32), np.insert(names, 0, 0), labels.dtype)


def _is_ascending(cells: NDArray[np.int64]) -> bool:
    return len(cells) < 2 or bool((cells[1:] > cells[:-1]).all())
