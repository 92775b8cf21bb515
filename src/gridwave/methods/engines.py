"""Which method answers for a terrain: one on the grid's graph, or one at any angle.

The second is imported only when it is needed, as it takes a third of the time of a first call.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.options import Progress
from gridwave.grid.route import Route
from gridwave.methods import fields
from gridwave.methods.astar import routes
from gridwave.methods.seeds import Seeds
from gridwave.methods.terrain import Terrain

WayBack: TypeAlias = Callable[[int], Route]  # from a seed to a flat cell that was reached


def check(terrain: Terrain) -> None:
    """Refuse a terrain that its method cannot measure."""
    if terrain.metric.any_angle:
        from gridwave.methods import any_angle

        any_angle.check(terrain)


def spread(
    terrain: Terrain,
    seeds: Seeds,
    times: NDArray[np.float64],
    ranks: NDArray[np.uint32] | None,
    limit: float,
    workers: int,
    progress: Progress | None,
) -> WayBack:
    """Fill `times`, which may hold anything, and `ranks`, which holds zeros and is None if the seeds' are."""
    if terrain.metric.any_angle:
        from gridwave.methods import any_angle

        return any_angle.spread(terrain, seeds, times, ranks, limit, workers, progress)
    if ranks is not None and seeds.ranks is not None:
        ranks.reshape(-1)[seeds.cells] = seeds.ranks
    fields.fill(terrain, seeds.cells, times, limit, workers, progress, ranks)
    return routes.WaysBack(terrain, seeds, times, ranks)


def route(terrain: Terrain, start: int, goal: int, limit: float, workers: int | None = None) -> Route | None:
    if terrain.metric.any_angle:
        from gridwave.methods import any_angle

        return any_angle.route(terrain, start, goal, limit, workers)
    return routes.route(terrain, start, goal, limit, workers)
