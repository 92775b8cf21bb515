"""The best way from one cell to another, in one call."""

from numpy.typing import ArrayLike

from gridwave.grid.neighbourhood import Periodic
from gridwave.grid.route import Route
from gridwave.measure.map import borrowing
from gridwave.methods.terrain import as_terrain


def shortest_path(
    passable: ArrayLike,
    start: ArrayLike,
    goal: ArrayLike,
    *,
    cost: ArrayLike | None = None,
    spacing: ArrayLike | None = None,
    connectivity: int = 1,
    cut_corners: bool = True,
    periodic: Periodic = False,
    limit: float | None = None,
    any_angle: bool = False,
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
    terrain = as_terrain(
        passable,
        cost=cost,
        spacing=spacing,
        connectivity=connectivity,
        cut_corners=cut_corners,
        periodic=periodic,
        any_angle=any_angle,
    )
    return borrowing(terrain).route(start, goal, limit=limit)
