"""0-1 BFS, which counts the marked cells on a way instead of its steps."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.grid.arrays import as_mask, source_cells
from gridwave.grid.neighbourhood import as_neighbourhood, lattice_of
from gridwave.waves.zero_one_bfs._search import pay_tolls


def toll_distance(toll: ArrayLike, sources: ArrayLike) -> NDArray[np.int32]:
    """For each cell, the fewest toll cells on any face-connected way from a source, both ends included."""
    marked = as_mask(toll, "toll")
    cells = source_cells(sources, np.ones(marked.shape, np.bool_))
    totals = np.full(marked.shape, -1, np.int32)
    if marked.size:
        lattice = lattice_of(as_neighbourhood(marked.shape))
        pay_tolls(lattice, marked.reshape(-1).view(np.uint8), cells, totals.reshape(-1))
    return totals
