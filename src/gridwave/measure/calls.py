"""The calls that ask a Map one question: `shortest_path` and `tortuosity`."""

from typing import Unpack

from numpy.typing import ArrayLike

from gridwave.formats.raster import Raster
from gridwave.grid.route import Route
from gridwave.measure.map import End, Map
from gridwave.measure.plan import MapArguments
from gridwave.measure.sources import Face


def shortest_path(
    passable: ArrayLike | Raster,
    start: End,
    goal: End,
    *,
    limit: float | None = None,
    workers: int | None = None,
    **map_arguments: Unpack[MapArguments],
) -> Route | None:
    """A shortest way from `start` to `goal`, or with `cost`, a quickest. None if there is none.

    The arguments are those of `Map` and `Map.route`. A C-contiguous mask of bytes is not copied, but a
    `cost` is read in full to check it, so for many queries make a `Map`.

    Examples
    --------
    >>> route = shortest_path([[1, 1, 1], [0, 0, 1]], (0, 0), (1, 2), connectivity=2)
    >>> route.cells.tolist(), round(route.length, 3)
    ([[0, 0], [0, 1], [1, 2]], 2.414)
    >>> shortest_path([1, 0, 1], [0], [2]) is None
    True
    """
    return Map(passable, copy=False, **map_arguments).route(start, goal, limit=limit, workers=workers)


def tortuosity(
    passable: ArrayLike | Raster,
    axis: int | None = None,
    *,
    workers: int | None = None,
    **map_arguments: Unpack[MapArguments],
) -> float | tuple[float, ...]:
    """The geometric tortuosity along an axis, or with no axis a tuple with that of each.

    It is the mean length of the shortest ways from the first face to the last, over the straight length
    between them, and ``inf`` if no way crosses. The grid is a place: with no size, its cells are unit cubes.

    Examples
    --------
    >>> round(tortuosity([[1, 0, 0], [1, 1, 1], [0, 0, 1]], 0), 3)
    1.414
    """
    ground = Map(passable, copy=False, **map_arguments)
    if ground.geometry is None and map_arguments.get("spacing") is None and not ground._plan.is_listed:
        map_arguments["spacing"] = 1
        ground = Map(passable, copy=False, **map_arguments)

    def along(axis: int) -> float:
        return ground.spread(Face(axis, "first"), workers=workers).tortuosity(Face(axis, "last"))

    return tuple(map(along, range(len(ground.shape)))) if axis is None else along(axis)
