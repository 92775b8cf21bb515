"""One route by marching, in no more of the grid than could hold it, so that a short route is quick anywhere.

+--------------------+
|       margin       |       A way that leaves the window is at least hypot(direct, 2 * margin) long. So a
|   start . . goal   |       route that is found inside it, and is no slower than that length at the least
|       margin       |       cost, is the best of the whole grid. Otherwise the window grows.
+--------------------+
"""

import math

import numpy as np

from gridwave.methods.fast_marching.wave import Way, spread_to
from gridwave.methods.terrain import Terrain, as_terrain

FIRST_MARGIN = 4  # in the longest sides of a cell
SMALL = 1 << 15  # A grid with fewer cells is marched whole.


def find_way(terrain: Terrain, start: int, goal: int, limit: float, workers: int) -> Way | None:
    """The way between two flat cells, or None if there is none within the limit."""
    shape, sides = np.array(terrain.hood.shape), np.array(terrain.spacing)
    ends = np.stack(np.unravel_index([start, goal], terrain.hood.shape), axis=1)
    direct = math.hypot(*(ends[1] - ends[0]) * sides)
    margin = max(FIRST_MARGIN * max(terrain.spacing), 0.4 * direct)
    while terrain.passable.size >= SMALL and terrain.least_cost > 0:
        cells = np.ceil(np.minimum(margin / sides, shape)).astype(np.int64)
        low, high = ends.min(axis=0) - cells, ends.max(axis=0) + cells + 1
        is_whole = np.logical_and(terrain.hood.periodic, (low < 0) | (high > shape))
        low, high = (
            np.where(is_whole, 0, np.maximum(low, 0)),
            np.where(is_whole, shape, np.minimum(high, shape)),
        )
        if 4 * (high - low).prod() > terrain.passable.size:
            break
        window = _window(terrain, tuple(map(slice, low, high)), is_whole.tolist())
        first, last = np.ravel_multi_index(tuple((ends - low).T), window.hood.shape).tolist()
        wave = spread_to(window, first, last, limit, workers)
        time = limit if wave is None else wave.field.times.item(last)
        # Across a wrap the ends may be nearer than `direct`.
        if time <= terrain.least_cost * math.hypot(0 if is_whole.any() else direct, 2 * margin):
            way = None if wave is None else wave.trace(last)
            return way and Way(way.bends + low, way.centres + low, way.time)
        margin = max(2 * margin, time / terrain.least_cost / 2) if wave else 4 * margin
    wave = spread_to(terrain, start, goal, limit, workers)
    return None if wave is None else wave.trace(goal)


def _window(terrain: Terrain, box: tuple[slice, ...], periodic: list[bool]) -> Terrain:
    hood = terrain.hood
    return as_terrain(
        terrain.passable.reshape(hood.shape)[box],
        cost=None if terrain.cost is None else terrain.cost.reshape(hood.shape)[box],
        spacing=terrain.spacing,
        connectivity=hood.connectivity,
        cut_corners=hood.cut_corners,
        periodic=periodic,
        any_angle=True,
    )
