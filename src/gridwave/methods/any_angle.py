"""Ways at any angle: exact cones of light on a plane of even cost, and fast marching everywhere else.

Both methods give a way as a polyline, and here it becomes a Route. Cells are flat and passable.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.grid.neighbourhood import lattice_of
from gridwave.grid.options import Progress
from gridwave.grid.route import Route, along
from gridwave.methods._polyline import cells_along
from gridwave.methods.cones._field import Wave
from gridwave.methods.cones._visibility import CornerSearch
from gridwave.methods.cones.plane import MAX_CELLS, Plane
from gridwave.methods.fast_marching import wave as marching
from gridwave.methods.layers import slices
from gridwave.methods.metric import MAX_SPACING, MIN_SPACING
from gridwave.methods.seeds import Seeds
from gridwave.methods.terrain import Terrain

ROUNDING = 1e-12  # more than one length can differ by, relatively, when it is summed in another order

_planes: WeakKeyDictionary[Terrain, Plane] = WeakKeyDictionary()


def check(terrain: Terrain) -> None:
    height, width = (1, *terrain.hood.shape)[-2:]
    if _is_plane(terrain) and (height + 2) * (width + 2) > MAX_CELLS:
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
    progress: Progress | None,
) -> Callable[[int], Route]:
    """As `engines.spread`."""
    if not _is_plane(terrain):
        return _march(terrain, seeds, times, ranks, limit, progress)
    if ranks is not None and seeds.ranks is not None:
        ranks.reshape(-1)[seeds.cells] = seeds.ranks
    total = 0 if progress is None else int(np.count_nonzero(terrain.passable))
    wave = _plane(terrain).spread(seeds.cells, times, ranks, limit, progress, total)
    return _WayBackOnPlane(terrain, seeds, limit, wave, times)


def route(terrain: Terrain, start: int, goal: int, limit: float) -> Route | None:
    if not _is_plane(terrain):
        times = np.empty(terrain.passable.shape)
        wave = marching.spread(terrain, np.array([start], np.int64), times, limit, goal=goal)
        return _marched_route(wave, goal) if times.item(goal) < np.inf else None
    way = _plane(terrain).route(start, goal, limit * (1 + ROUNDING))
    return None if way is None else route_along(terrain, way[0], min(way[1], limit))


def prepare(terrain: Terrain, progress: Progress) -> Callable[[], CornerSearch] | None:
    """What makes a thread's memory for prepared queries, or None where no index applies."""
    return _plane(terrain).prepare(progress) if _is_plane(terrain) else None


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
    return along(points, cells, length)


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
    return spread(terrain, seeds, np.empty(shape), seeds.blank_ranks(shape), limit, None)


def _march(
    terrain: Terrain,
    seeds: Seeds,
    times: NDArray[np.float64],
    ranks: NDArray[np.uint32] | None,
    limit: float,
    progress: Progress | None,
) -> Callable[[int], Route]:
    order = slice(None) if seeds.ranks is None else np.argsort(seeds.ranks, kind="stable")
    wave = marching.spread(terrain, seeds.cells[order], times, limit, progress)
    if ranks is not None and seeds.ranks is not None:
        assert wave.origins is not None  # ranks take two seeds
        rank_of = np.insert(seeds.ranks[order], 0, 0)
        for part in slices(ranks.size):
            ranks.reshape(-1)[part] = rank_of[wave.origins[part]]
    return partial(_marched_route, wave)


def _marched_route(wave: marching.Wave, cell: int) -> Route:
    bends, centres = wave.trace(cell)
    return route_along(wave.terrain, bends, wave.times.item(cell), centres)


def _is_plane(terrain: Terrain) -> bool:
    """A line is a plane of one row, and one cost for all cells only changes their size."""
    return (
        len(terrain.hood.shape) <= 2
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
