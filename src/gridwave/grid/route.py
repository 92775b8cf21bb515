"""A way through a grid."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Route:
    """A way through a grid.

    Attributes
    ----------
    cells : ndarray of int64
        The coordinates of each cell from the start to the goal, both included, of shape ``(k, ndim)``.
        Each is a neighbour of the last.
    length : float
        The time that the way takes, as `travel_time` counts it.
    """

    cells: NDArray[np.int64]
    length: float

    @property
    def points(self) -> NDArray[np.float64]:
        """The way as a polyline in cell coordinates: its bends at any angle, and else its cells."""
        bends: NDArray[np.float64] | None = vars(self).get("_bends")
        return np.asarray(self.cells, np.float64) if bends is None else bends

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Route):
            return NotImplemented
        return (
            self.length == other.length
            and np.array_equal(self.cells, other.cells)
            and np.array_equal(self.points, other.points)
        )

    def __hash__(self) -> int:
        return hash((self.length, self.cells.shape))


def of_flat(cells: NDArray[np.int64], shape: tuple[int, ...], length: float) -> Route:
    return Route(np.stack(np.unravel_index(cells, shape), axis=1, dtype=np.int64), length)


def along(points: NDArray[np.float64], cells: NDArray[np.int64], length: float) -> Route:
    """A route at any angle."""
    route = Route(cells, length)
    vars(route)["_bends"] = points
    return route


def backwards(route: Route) -> Route:
    return along(route.points[::-1].copy(), route.cells[::-1].copy(), route.length)
