"""Ways at any angle: exact cones on a plane of one cost that does not wrap, and fast marching elsewhere.

Past four axes, Theta* stands in for the march. Each method gives a way as a polyline, and here it becomes a
Route. Cells are flat and passable.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.grid.neighbourhood import lattice_of
from gridwave.grid.options import Progress, as_workers
from gridwave.grid.route import Route
from gridwave.methods._polyline import cells_along
from gridwave.methods.cones._field import Wave
from gridwave.methods.cones.plane import MAX_CELLS, NewSearch, Plane
from gridwave.methods.fast_marching import wave as marching
from gridwave.methods.fast_marching.mesh import MAX_AXES
from gridwave.methods.fast_marching.nearby import find_way
from gridwave.methods.metric import MAX_SPACING, MIN_SPACING
from gridwave.methods.seeds import Seeds, of_one_label
from gridwave.methods.terrain import Terrain
from gridwave.methods.theta_star import wave as theta_star

# How much one exact length can differ, relatively, when it is summed in another order. A route within this of
# the limit is given the limit as its length, so it must be far less than `rounding.SLACK`.
ROUNDING = 1e-12

_planes: WeakKeyDictionary[Terrain, Plane] = WeakKeyDictionary()


def check(terrain: Terrain) -> None:
    if _is_plane(terrain):
        check_plane(terrain.hood.shape)


def check_plane(shape: tuple[int, ...]) -> None:
    height, width = (1, 1, *shape)[-2:]
    if (height + 2) * (width + 2) > MAX_CELLS:
        raise InputError(
            f"a plane of {height:,} by {width:,} is too large for `any_angle`: "
            f"with a border of one cell, the limit is {MAX_CELLS:,} cells"
        )


def spread(
    terrain: Terrain,
    seeds: Seeds,
    times: NDArray[np.float64],
    ranks: NDArray[np.uint32] | None,
    limit: float,
    workers: int,
    progress: Progress | None,
) -> Callable[[int], Route]:
    """As `engines.spread`."""
    field = marching.Field(times, ranks)
    if len(terrain.hood.shape) > MAX_AXES:
        return partial(_traced_route, theta_star.spread(terrain, seeds, field, limit, progress))
    if not _is_plane(terrain):
        return partial(_traced_route, marching.spread(terrain, seeds, field, limit, workers, progress))
    if ranks is not None and seeds.ranks is not None:
        ranks.reshape(-1)[seeds.cells] = seeds.ranks
    total = 0 if progress is None else int(np.count_nonzero(terrain.passable))
    wave = _plane(terrain).spread(seeds.cells, times, ranks, limit, workers, progress, total)
    return _WayBackOnPlane(terrain, seeds, limit, wave, times)


def route(terrain: Terrain, start: int, goal: int, limit: float, workers: int | None) -> Route | None:
    if len(terrain.hood.shape) > MAX_AXES:
        seeds, field = (
            of_one_label(np.array([start], np.int64)),
            marching.Field(np.empty(terrain.passable.size)),
        )
        wave = theta_star.spread(terrain, seeds, field, limit, None, goal)
        return _traced_route(wave, goal) if field.times[goal] < np.inf else None
    if not _is_plane(terrain):
        found = find_way(terrain, start, goal, limit, as_workers(workers))
        return found and route_along(terrain, found.bends, found.time, found.centres)
    way = _plane(terrain).route(start, goal, limit * (1 + ROUNDING), as_workers(workers))
    return None if way is None else route_along(terrain, way[0], min(way[1], limit))


def prepare(terrain: Terrain, progress: Progress, workers: int) -> NewSearch | None:
    """What makes a thread's memory for prepared queries, or None where no index applies."""
    if not _is_plane(terrain):
        return None
    return _plane(terrain).prepare(progress, workers)


def route_along(
    terrain: Terrain, polyline: NDArray[np.float64], length: float, centres: NDArray[np.float64] | None = None
) -> Route:
    """The polyline's last axes are those of the neighbourhood, which has none of length 1.

    In space a line may run along an edge of several cells, so `centres` says which of them it is in.
    """
    hood, ndim = terrain.hood, terrain.passable.ndim
    points = np.ascontiguousarray(polyline[:, -len(hood.shape) :])
    cells = cells_along(lattice_of(hood), terrain.passable, points if centres is None else centres)
    if len(hood.shape) < ndim:
        axes = np.eye(ndim, dtype=np.int64)[list(hood.axes)]
        points, cells = points @ axes, cells @ axes
    return Route(cells, length, points)


@dataclass(frozen=True, eq=False)
class _WayBackOnPlane:
    terrain: Terrain
    seeds: Seeds
    limit: float
    wave: Wave
    times: NDArray[np.float64]

    def __call__(self, cell: int) -> Route:
        return route_along(self.terrain, self.wave.trace(cell), self.times.item(cell))

    def __reduce__(self) -> tuple[object, ...]:
        return _spread_again, (self.terrain, self.seeds, self.limit)  # the wave's cones cannot be pickled


def _spread_again(terrain: Terrain, seeds: Seeds, limit: float) -> Callable[[int], Route]:
    shape = terrain.passable.shape
    return spread(terrain, seeds, np.empty(shape), seeds.blank_ranks(shape), limit, 1, None)


def _traced_route(wave: marching.Wave | theta_star.Wave, cell: int) -> Route:
    way = wave.trace(cell)
    return route_along(wave.terrain, way.bends, way.time, way.centres)


def _is_plane(terrain: Terrain) -> bool:
    """A line is a plane of one row, and one cost for all cells only changes their size."""
    return (
        len(terrain.hood.shape) <= 2
        and not any(terrain.hood.periodic)
        and terrain.least_cost == terrain.greatest_cost
        and all(MIN_SPACING <= side * terrain.least_cost <= MAX_SPACING for side in terrain.spacing)
    )


def _plane(terrain: Terrain) -> Plane:
    """It lasts as long as its terrain, so that a Map's short query does not read the whole mask."""
    plane = _planes.get(terrain)
    if plane is None:
        hood = terrain.hood
        sides = tuple(terrain.spacing[axis] * terrain.least_cost for axis in (0, -1))
        passable = terrain.passable.reshape((1, *hood.shape)[-2:])
        plane = _planes[terrain] = Plane(passable, sides, hood.connectivity == 2 and hood.cut_corners)
    return plane
