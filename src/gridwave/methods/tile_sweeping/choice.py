"""Which grids go to the tiles: planes, and volumes without heights, unless they are thin networks.

In those a vector holds one useful cell, and ways enter a tile many times, so delta-stepping is quicker.
"""

import numpy as np

from gridwave.methods.terrain import Terrain

# Random walls leave a thin network when the passable share is near the percolation threshold. These are the
# thresholds, by the number of axes and by whether a way may slip between walls that touch at a corner.
PERCOLATION = {(2, False): 0.59, (2, True): 0.41, (3, False): 0.31, (3, True): 0.12}
MARGIN = 0.2
SMALL = 4096  # Up to this many cells, choosing would take longer than it could save.

# The sample is fixed, so that a terrain always gets the same method.
_PLACES = (np.arange(512) * (5**0.5 - 1) / 2) % 1


def suits(terrain: Terrain) -> bool:
    """Whether tiles can measure a terrain, and are likely to be the quicker."""
    hood, axes = terrain.hood, len(terrain.hood.shape)
    if axes not in (2, 3) or hood.listed is not None or not terrain.passable.size:
        return False
    if terrain.graph.may_overflow or (axes == 3 and not terrain.is_regular):
        return False
    # Delta-stepping has no vector code for knight's moves, slopes or latitude.
    if hood.is_sixteen or not terrain.is_regular or terrain.passable.size <= SMALL:
        return True
    return _openness(terrain) >= PERCOLATION[axes, hood.cut_corners and hood.connectivity > 1] + MARGIN


def can_keep_to_objects(terrain: Terrain) -> bool:
    """Whether tiles can keep moves within the objects of a label image. They see only a move's ends."""
    hood = terrain.hood
    passes_no_cell = not hood.is_sixteen and (hood.cut_corners or hood.connectivity == 1)
    return passes_no_cell and terrain.is_regular and not terrain.metric.any_angle and suits(terrain)


def _openness(terrain: Terrain) -> float:
    """The share of passable cells among the face neighbours of passable cells, by a sample."""
    passable, shape = terrain.passable.reshape(-1), terrain.hood.shape
    strides = (shape[-2] * shape[-1], shape[-1], 1)[-len(shape) :]
    cells = (_PLACES * passable.size).astype(np.intp)
    neighbours = passable.take(cells[passable[cells], None] + strides, mode="wrap")
    return int(np.count_nonzero(neighbours)) / max(neighbours.size, 1)
