"""One route by marching, in no more of the grid than could hold it, so that a short route is quick anywhere.

+--------------------+       A way that leaves the window is at least hypot(direct, 2 * margin) long, and
|       margin       |       passes a cell on the window's border. So a route that is found inside is the best
|   start . . goal   |       of the whole grid if it is no slower than that length at the least cost, or than
|       margin       |       the wave was to the border. Otherwise the window grows.
+--------------------+       On an axis that wraps, the way round the other side may be shorter still.
"""

import math

import numpy as np

from gridwave.grid.arrays import Mask
from gridwave.methods.fast_marching.wave import Field, Wave, Way, spread
from gridwave.methods.seeds import of_one_label
from gridwave.methods.terrain import Terrain, as_terrain

FIRST_MARGIN = 4  # in the longest sides of a cell
SMALL = 1 << 15  # A grid with fewer cells is marched whole.


def find_way(terrain: Terrain, start: int, goal: int, limit: float, workers: int) -> Way | None:
    """The way between two flat cells, or None if there is none within the limit."""
    shape, sides = np.array(terrain.hood.shape), np.array(terrain.spacing)
    ends = np.stack(np.unravel_index([start, goal], terrain.hood.shape), axis=1)
    direct = math.hypot(*(ends[1] - ends[0]) * sides)
    margin = max(FIRST_MARGIN * max(terrain.spacing), 0.4 * direct)
    while terrain.passable.size >= SMALL:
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
        time = min(wave.field.times.item(last), limit)
        # Across a wrap the ends may be nearer than `direct`, inside the window or by a way that leaves it.
        leaving = math.hypot(0 if is_whole.any() else direct, 2 * margin)
        wraps_outside = np.logical_and(terrain.hood.periodic, ~is_whole)
        leaving = np.min(((shape - abs(ends[1] - ends[0])) * sides)[wraps_outside], initial=leaving)
        below, above = (low > 0) | wraps_outside, (high < shape) | wraps_outside
        if time <= terrain.least_cost * float(leaving) or time <= _time_to_border(wave, below, above):
            way = _way_to(wave, last)
            return way and Way(way.bends + low, way.centres + low, way.time)
        margin *= 2 if time < math.inf else 4
    return _way_to(spread_to(terrain, start, goal, limit, workers), goal)


def spread_to(terrain: Terrain, start: int, goal: int, limit: float, workers: int) -> Wave:
    seeds, field = of_one_label(np.array([start], np.int64)), Field(np.empty(terrain.hood.shape))
    return spread(terrain, seeds, field, limit, workers, None, goal)


def _way_to(wave: Wave, goal: int) -> Way | None:
    return wave.trace(goal) if wave.field.times.item(goal) < math.inf else None


def _time_to_border(wave: Wave, below: Mask, above: Mask) -> float:
    """The least time on the sides of a window past which the grid goes on."""
    times = wave.field.times
    sides = [
        times.take(end, axis)
        for end, goes_on in ((0, below), (-1, above))
        for axis in np.flatnonzero(goes_on)
    ]
    return min((float(np.min(side)) for side in sides), default=math.inf)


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
