"""Straight lengths between cells, whatever lies between them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gridwave.grid import earth
from gridwave.grid.geometry import Geometry
from gridwave.methods._polyline import length_of


@dataclass
class Ruler:
    shape: tuple[int, ...]
    sides: tuple[float, ...]  # of a cell, in the unit of the geometry's points or of `spacing`
    geometry: Geometry | None  # None unless it has a reference system, which makes lengths metres
    periods: tuple[int, ...] | None  # the length of each axis that a move may wrap round, and else 0

    def __post_init__(self) -> None:
        self._sides = np.array(self.sides)

    def length(self, points: NDArray[np.float64]) -> float:
        """The length of a polyline in cell coordinates. A move across a periodic edge goes the short way."""
        if self.periods is not None:
            turns = np.rint(np.diff(points, axis=0, prepend=points[:1]) / self.shape).cumsum(axis=0)
            points = points - turns * self.periods
        if self.geometry is not None:
            return earth.ground_length(self.geometry, self.shape, points)
        return length_of(points, self._sides)

    def across(self, axis: int) -> float:
        """The length from the first centre on an axis to the last, through the middle of the grid."""
        if self.geometry is None:
            return (self.shape[axis] - 1) * self.sides[axis]
        return earth.across(self.geometry, self.shape, axis)

    def sides_at(self, cell: NDArray[np.int64]) -> list[float]:
        """The size of one cell on the ground."""
        return [2 * self.length(np.array([cell - part, cell + part])) for part in np.eye(len(cell)) / 4]
