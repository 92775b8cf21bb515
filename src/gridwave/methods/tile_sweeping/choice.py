"""Where tiles beat delta-stepping. A sweep pays for the walls too, and for each turn of a corridor."""

import numpy as np

from gridwave.methods.terrain import Terrain

# Fixed draws, so that a terrain always gets the same method: how far through the grid each sampled cell
# lies, and a shift on each axis to a cell that would be in the same tile.
_PLACES = (np.arange(512) * (5**0.5 - 1) / 2) % 1
_SHIFTS = np.arange(512)[:, None] * [3, 5, 7] % [13, 17, 19] - [6, 8, 9]


def suits(terrain: Terrain) -> bool:
    """Whether tiles can measure a terrain, and are likely to be the quicker."""
    hood, axes = terrain.hood, len(terrain.hood.shape)
    if axes not in (2, 3) or hood.listed is not None or not terrain.passable.size:
        return False
    if terrain.graph.may_overflow or (axes == 3 and not (hood.cut_corners and terrain.is_regular)):
        return False
    # Delta-stepping has no vector code for 16-way moves, and slows down where costs jump.
    has_jumps = terrain.greatest_cost > 20 * terrain.least_cost
    openness = _openness(terrain)
    if openness >= (0.15 if hood.is_sixteen else 0.55 if has_jumps else 0.8):
        return True
    # Diagonal moves slip between specks of wall, so those make no corridors.
    return axes == hood.connectivity == 2 and hood.cut_corners and openness >= 0.62 and _has_specks(terrain)


def _has_specks(terrain: Terrain) -> bool:
    """Whether few of a plane's walls go on for four cells along a row or a column, by a sample."""
    passable = terrain.passable.reshape(-1)
    cells = (_PLACES * passable.size).astype(np.intp)
    walls = cells[~passable[cells]]
    lines = np.outer([1, terrain.hood.shape[1]], [1, 2, 3])
    is_long = ~passable.take(walls[:, None, None] + lines, mode="wrap").any(axis=2).all(axis=1)
    return bool(np.count_nonzero(is_long) < len(walls) / 5)


def _openness(terrain: Terrain) -> float:
    """The share of passable cells among those near a passable cell, by a sample."""
    passable, shape = terrain.passable.reshape(-1), terrain.hood.shape
    if passable.size <= 4096:  # a few tiles, in which all cells are near each other
        return int(np.count_nonzero(passable)) / passable.size
    strides = (shape[-2] * shape[-1], shape[-1], 1)[-len(shape) :]
    cells = (_PLACES * passable.size).astype(np.intp)
    near = (cells + _SHIFTS[:, -len(shape) :] @ strides)[passable[cells]]
    return int(np.count_nonzero(passable.take(near, mode="wrap"))) / max(len(near), 1)
