"""How a grid is cut into tiles of 64 cells, one bit each."""

import math
from functools import lru_cache

from gridwave.grid.neighbourhood import Neighbourhood
from gridwave.methods.bfs._tiling import Tiling
from gridwave.methods.bfs.jumps import jumps_of, open_jumps

TILE_CELLS = 64
WALLED_SIDES = {2: (8, 8), 3: (4, 4, 4)}


def tiling_of(hood: Neighbourhood) -> Tiling:
    if not hood.listed:
        return _for_neighbours(hood)
    # An axis that moves go along only one way holds a state, such as the keys found. Its layers are reached
    # at different steps, so it is kept out of the tiles if the other axes are long enough to fill them.
    axes = zip(hood.shape, hood.listed.offsets.T, strict=True)
    board = tuple(length if changes.min() < 0 < changes.max() else 1 for length, changes in axes)
    sides = _tile_sides(board if math.prod(board) >= 4 * TILE_CELLS else hood.shape)
    counts = [-(-length // side) for length, side in zip(hood.shape, sides, strict=True)]
    tiling, jumps = Tiling(hood, sides, counts, walled=False), jumps_of(hood, sides, counts)
    tiling.set_jumps(jumps, open_jumps(jumps, counts))
    return tiling


@lru_cache(maxsize=64)
def _for_neighbours(hood: Neighbourhood) -> Tiling:
    """Walled squares or cubes where they fit, because their step is the fastest; else linked tiles."""
    sides = WALLED_SIDES.get(len(hood.shape))
    if sides and hood.connectivity == 1 and not any(hood.periodic):
        # A last tile that is never full ends each row in a wall, so a step needs no test for the edge.
        counts = [length // side + 1 for length, side in zip(hood.shape, sides, strict=True)]
        with_guards = (counts[0] + 2) * math.prod(counts[1:])
        if with_guards * TILE_CELLS <= 1.5 * math.prod(hood.shape) + 2**14:
            return Tiling(hood, sides, counts, walled=True)
    sides = _tile_sides(hood.shape)
    counts = [-(-length // side) for length, side in zip(hood.shape, sides, strict=True)]
    return Tiling(hood, sides, counts, walled=False)


def _tile_sides(shape: tuple[int, ...]) -> tuple[int, ...]:
    """Powers of two that make 64 cells: as near to a cube as can be without much padding."""
    sides = [1] * len(shape)

    def cost_of_doubling(axis: int) -> tuple[float, int, int]:
        length, side = shape[axis], sides[axis]
        growth = 2 * math.ceil(length / (2 * side)) / math.ceil(length / side)
        # Threads divide the first axis, and many short axes would leave them too few tiles along it.
        return max(growth, 1.1), side * (4 if axis == 0 and len(shape) > 3 else 1), -axis

    while math.prod(sides) < TILE_CELLS:
        sides[min(range(len(shape)), key=cost_of_doubling)] *= 2
    return tuple(sides)
