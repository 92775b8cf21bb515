"""Running the flood fills on a terrain."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.neighbourhood import lattice_of
from gridwave.methods.flood._flood import find_arrivals, number_pieces
from gridwave.methods.terrain import Terrain


def pieces_of(terrain: Terrain) -> tuple[NDArray[np.int32], int]:
    """The number of each cell's connected piece, from 1, with 0 for a wall; and how many there are."""
    pieces = np.zeros(terrain.passable.shape, np.int32)
    if not terrain.passable.any():
        return pieces, 0
    passable = terrain.passable.reshape(-1).view(np.uint8)
    return pieces, number_pieces(lattice_of(terrain.hood), passable, pieces.reshape(-1))


def offsets_back(
    terrain: Terrain, seeds: NDArray[np.int64], times: NDArray[np.float64], ranks: NDArray[np.uint32] | None
) -> NDArray[Any]:
    """The offset from each cell to the cell from which the wave came, and 0 at a seed or where none came."""
    arrivals, moves = np.zeros(times.shape, np.int32), terrain.hood.moves()
    if times.size:
        find_arrivals(terrain.graph, times.reshape(-1), ranks, seeds, arrivals.reshape(-1))
    # The first row is for cells that were not reached, and the last for the seeds, which hold -1.
    backwards = np.zeros((len(moves) + 2, times.ndim), np.promote_types(moves.dtype, np.int8))
    backwards[1:-1, terrain.hood.axes] = -moves
    return backwards.take(arrivals, axis=0)
