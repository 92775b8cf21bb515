"""A way through a grid."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False, init=False)
class Route:
    """A way through a grid.

    Attributes
    ----------
    cells : ndarray of int64
        The coordinates of each cell from the start to the goal, both included, of shape ``(k, ndim)``.
        Each is a neighbour of the last. With listed moves they are the cells landed on.
    length : float
        What the way takes, in the Map's unit: a time if there is a cost, and else a length or steps.
    points : ndarray of float64
        The way as a polyline in cell coordinates: the ends of its moves, or its bends at any angle.
        By default, the cells.
    distance : float
        How far the way goes: the length of that polyline, on the ground. By default, `length`.
    """

    cells: NDArray[np.int64]
    length: float
    points: NDArray[np.float64]
    distance: float

    def __init__(
        self,
        cells: NDArray[np.int64],
        length: float,
        points: NDArray[np.float64] | None = None,
        distance: float | None = None,
    ) -> None:
        vars(self).update(cells=cells, length=length, distance=length if distance is None else distance)
        if points is not None:
            vars(self)["points"] = points

    if not TYPE_CHECKING:  # a type checker would take this to mean that every misspelt name exists

        def __getattr__(self, name: str) -> NDArray[np.float64]:
            """Points that only repeat the cells are made when they are asked for, which halves the memory."""
            if name != "points":
                raise AttributeError(f"'Route' object has no attribute {name!r}")
            return self.cells.astype(np.float64)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Route):
            return NotImplemented
        return (
            (self.length, self.distance) == (other.length, other.distance)
            and np.array_equal(self.cells, other.cells)
            and np.array_equal(self.points, other.points)
        )

    def __hash__(self) -> int:
        return hash((self.length, self.cells.shape))


class Trip(NamedTuple):
    """A route between two places, by their names. It is None if there is no way."""

    start: str | None
    goal: str | None
    route: Route | None


def backwards(route: Route) -> Route:
    points = route.points[::-1].copy() if "points" in vars(route) else None
    return Route(route.cells[::-1].copy(), route.length, points, route.distance)
