"""Fields of travel times, in blocks.

A window's steps take the very times that they take in the whole grid, and a rounded sum never falls when one
of its terms grows. So the least sum along any way is one number, in whatever order the blocks are visited,
and the field equals the one in memory to the last bit.
"""

import math
import sys
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gridwave.blocks.ground import Ground
from gridwave.blocks.layout import Moves
from gridwave.blocks.measures import Entries, TooFarError, Wave
from gridwave.blocks.rims import UNREACHED, Values
from gridwave.formats.lazy import Box, Shape
from gridwave.grid.arrays import Cell
from gridwave.grid.geometry import Geometry, to_json
from gridwave.grid.options import as_bound
from gridwave.methods.fields import blank, lower
from gridwave.methods.metric import as_metric
from gridwave.methods.rounding import as_time_type, last_within
from gridwave.methods.terrain import Terrain, as_terrain, overflow

LARGEST = sys.float_info.max  # the kernel holds a sum that overflows here


def as_times(
    shape: Shape,
    moves: Moves,
    spacing: ArrayLike | None,
    geometry: Geometry | None,
    limit: float | None,
    dtype: DTypeLike | None,
) -> "Times":
    as_metric(shape, spacing=spacing, geometry=geometry, **moves._asdict())
    sides = np.broadcast_to(np.asarray(1 if spacing is None else spacing, float), len(shape)).tolist()
    kind = as_time_type(dtype).newbyteorder("=")
    return Times(kind, as_bound(limit, "limit"), None if geometry else tuple(sides), geometry)


@dataclass(frozen=True)
class Times:
    dtype: np.dtype[Any]
    limit: float
    spacing: tuple[float, ...] | None
    geometry: Geometry | None

    working_type = np.dtype(np.float64)
    format: ClassVar[int] = 2
    fill: ClassVar[float] = math.inf
    is_repaired_quickly: ClassVar[bool] = True

    def parameters(self) -> dict[str, Any]:
        return {
            "limit": None if self.limit == math.inf else self.limit,
            "spacing": self.spacing and list(self.spacing),
            "geometry": self.geometry and to_json(self.geometry),
        }

    def among(self, passable: int) -> "Times":
        return self

    def solve(
        self, ground: Ground, moves: Moves, corner: Shape, entries: Entries, known: tuple[Box, Values] | None
    ) -> Wave:
        terrain = as_terrain(
            ground.passable,
            cost=ground.cost,
            spacing=self.spacing,
            geometry=self.geometry,
            origin=corner,
            **moves._asdict(),
        )
        wave = _TimeWave(terrain, self._last())
        if known is not None:
            wave.field[known[0]] = known[1]
        wave.lower(entries)
        return wave

    def values(self, part: NDArray[Any]) -> Values:
        return np.where(part <= self._last(), part, UNREACHED)

    def stored(self, part: NDArray[Any], farthest: Cell, value: float) -> NDArray[Any]:
        with np.errstate(over="ignore"):
            if value == LARGEST or self.dtype.type(value) == math.inf:
                raise TooFarError(f"at cell {farthest}, {overflow(self.dtype)}")
        return np.where(part <= self._last(), part, math.inf).astype(self.dtype, copy=False)

    def _last(self) -> float:
        return min(last_within(self.limit, self.dtype), LARGEST)


class _TimeWave:
    def __init__(self, terrain: Terrain, limit: float) -> None:
        self._terrain, self._limit = terrain, limit
        self.field = blank(terrain)

    def lower(self, entries: Entries) -> bool:
        lower(self._terrain, self.field, *entries, self._limit)
        return True
