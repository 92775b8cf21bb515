"""Fields of travel times, in blocks.

A window's moves take the very times that they take in the whole grid, and a rounded sum never falls when one
of its terms grows. So the least sum along any way is one number, in whatever order the blocks are visited,
and the field equals the one in memory to the last bit.
"""

import math
import sys
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from gridwave.blocks.contents import Arrivals, Layers, digest
from gridwave.blocks.layout import Reach
from gridwave.blocks.method import Frame, Seeds, Solver, TooFarError
from gridwave.blocks.moves import Moves
from gridwave.blocks.ranks import NO_RANK
from gridwave.formats.lazy import Shape, cell_in
from gridwave.grid.geometry import Geometry, to_json
from gridwave.methods.fields import blank, lower, lower_ranks
from gridwave.methods.rounding import last_within
from gridwave.methods.slopes import SlopeCost
from gridwave.methods.terrain import Terrain, as_terrain, overflow

LARGEST = sys.float_info.max  # the kernel holds a sum that overflows here


@dataclass(frozen=True)
class Times:
    moves: Moves
    dtype: np.dtype[Any]
    limit: float
    spacing: tuple[float, ...] | None
    geometry: Geometry | None
    slope_cost: SlopeCost | None
    is_reversed: bool  # the times lead to the sources, and with heights that changes them

    working_type = np.dtype(np.float64)
    fill: ClassVar[float] = math.inf
    is_exact: ClassVar[bool] = True
    is_repaired_quickly: ClassVar[bool] = True

    @property
    def reach(self) -> Reach:
        return self.moves.reach

    def parameters(self) -> dict[str, Any]:
        return {
            **self.moves.parameters(),
            "limit": None if self.limit == math.inf else self.limit,
            "spacing": self.spacing and list(self.spacing),
            "geometry": self.geometry and to_json(self.geometry),
            "toward": self.is_reversed,
        }

    def digests(self, layers: Layers, frame: Frame) -> dict[str, int]:
        """A function is known by its answers to the block's slopes."""
        slopes = None if self.slope_cost is None else self.terrain(layers, frame).slopes
        return {} if slopes is None else {"slope_cost": digest(slopes.factors)}

    def among(self, passable: int) -> "Times":
        return self

    def terrain(self, layers: Layers, frame: Frame, any_angle: bool = False) -> Terrain:
        terrain = as_terrain(
            layers.passable,
            cost=layers.cost,
            elevation=layers.elevation,
            slope_cost=self.slope_cost,
            spacing=self.spacing,
            geometry=self.geometry,
            any_angle=any_angle,
            **self.moves.within(frame),
        )
        return terrain.reversed_if(self.is_reversed)

    def solver(self, layers: Layers, frame: Frame) -> Solver:
        return _TimeSolver(self.terrain(layers, frame), self.last)

    def values(self, part: NDArray[Any]) -> NDArray[Any]:
        return np.where(part <= self.last, part, math.inf)

    def stored(self, values: NDArray[Any], corner: Shape) -> NDArray[Any]:
        most = values.max(where=values < math.inf, initial=0)
        with np.errstate(over="ignore"):
            if most == LARGEST or self.dtype.type(most) == math.inf:
                raise TooFarError(f"at cell {cell_in(corner, values == most)}, {overflow(self.dtype)}")
        return values.astype(self.dtype, copy=False)

    @property
    def last(self) -> float:
        """The greatest time that counts as reached."""
        return min(last_within(self.limit, self.dtype), LARGEST)


class _TimeSolver:
    def __init__(self, terrain: Terrain, limit: float) -> None:
        self.terrain, self._limit = terrain, limit
        self.found = Arrivals(blank(terrain), None)

    def solve(self, seeds: Seeds) -> None:
        (field, ranks, _), (times, offers, _) = self.found, seeds.arrivals
        lower(self.terrain, field, seeds.cells, times, self._limit)
        if offers is not None:
            ranks = np.full(field.shape, NO_RANK) if ranks is None else ranks
            lower_ranks(self.terrain, field, ranks, seeds.cells, offers, self._limit)
            self.found = Arrivals(field, ranks)

    def repair(self, seeds: Seeds) -> bool:
        self.solve(seeds)
        return True
