"""0-1 BFS, where each cell weighs 0 or 1 and a way is as long as the sum of its cells."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.grid.arrays import as_mask, source_cells
from gridwave.grid.neighbourhood import as_neighbourhood, lattice_of
from gridwave.methods.zero_one_bfs._search import run_zero_one_bfs


def zero_one_distance(weights: ArrayLike, sources: ArrayLike) -> NDArray[np.int32]:
    """For each cell, the fewest nonzero cells on any face-connected way from a source, ends included."""
    marked = as_mask(weights, "weights")
    cells = source_cells(sources, np.ones(marked.shape, np.bool_))
    totals = np.full(marked.shape, -1, np.int32)
    if marked.size:
        lattice = lattice_of(as_neighbourhood(marked.shape))
        run_zero_one_bfs(lattice, marked.reshape(-1).view(np.uint8), cells, totals.reshape(-1))
    return totals
