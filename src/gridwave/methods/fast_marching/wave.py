"""One wave of fast marching, and the ways back through it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.neighbourhood import Neighbourhood, lattice_of
from gridwave.grid.options import Progress
from gridwave.methods.fast_marching import _march, _trace
from gridwave.methods.layers import slices
from gridwave.methods.terrain import Terrain, overflow

BUCKETS_A_STEP = 4  # more would be a little closer, and would scatter each over more of the memory


@dataclass(frozen=True, eq=False)
class Wave:
    terrain: Terrain
    times: NDArray[np.float64]
    origins: NDArray[np.uint32] | None  # flat: 1 + the seed's place in the list, or 0. None with one seed
    arrivals: NDArray[np.uint16]  # flat: 1 + the move by which the wave came, or 0 at a seed
    offsets: NDArray[np.int64]  # of each move

    def trace(self, cell: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """From a seed to a reached flat cell: the way's bends, and the centres of the cells that hold it."""
        bends, cells = _trace.trace(self.terrain, cell, self.times, self.origins, self.arrivals, self.offsets)
        centres = np.stack(np.unravel_index(cells, self.terrain.hood.shape), axis=1).astype(np.float64)
        return bends[np.append(True, np.diff(bends, axis=0).any(axis=1))], centres


def spread(
    terrain: Terrain,
    seeds: NDArray[np.int64],
    times: NDArray[np.float64],
    limit: float,
    progress: Progress | None = None,
    goal: int | None = None,
) -> Wave:
    """Fill `times` from distinct flat seeds, of which the first wins a tie. It may stop at a flat `goal`."""
    gates = _gates(terrain)
    arrivals = np.empty(times.size, np.uint16)
    origins = np.zeros(times.size, np.uint32) if len(seeds) > 1 else None
    # The upwind equation may lower a time, but by less than either of these allows.
    horizon = min(1.25 * limit, limit + 0.25 * terrain.greatest_cost * sum(terrain.spacing))
    fits = _march.fill(
        terrain,
        lattice_of(gates),
        gates.moves(),
        np.ascontiguousarray(seeds, np.int64),
        times,
        arrivals,
        origins,
        _bucket_width(terrain),
        limit,
        horizon,
        -1 if goal is None else goal,
        progress,
    )
    if not fits:
        raise overflow(times.dtype)
    strides = np.cumprod((1, *gates.shape[:0:-1]), dtype=np.int64)[::-1]
    return Wave(terrain, times, origins, arrivals, gates.moves() @ strides)


def _gates(terrain: Terrain) -> Neighbourhood:
    """The moves that a ray may take: faces, those that squeeze, and those past another cost's corner."""
    hood = terrain.hood
    axes = hood.connectivity if hood.cut_corners else 1
    if terrain.least_cost < terrain.greatest_cost:
        axes = max(axes, len(hood.shape) if len(hood.shape) <= 4 else 2)
    return hood._replace(connectivity=axes, cut_corners=True)


def _bucket_width(terrain: Terrain) -> float:
    """A power of two, near a part of the quickest step that takes any time."""
    cost = terrain.least_cost
    if cost == 0 and terrain.cost is not None:
        cost = terrain.greatest_cost
        costs, passable = terrain.cost.reshape(-1), terrain.passable.reshape(-1)
        for part in slices(costs.size):
            cost = float(costs[part].min(where=passable[part] & (costs[part] > 0), initial=cost))
    step = min(max(cost * min(terrain.spacing), 1e-300), 1e280)
    return math.ldexp(1 / BUCKETS_A_STEP, round(math.log2(step)))
