"""Fields of steps, in blocks. The kernels' -1, read as unsigned, is the largest value that rims need."""

import math
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from gridwave.blocks._repair import flood_ranks, repair
from gridwave.blocks.contents import Arrivals, Layers
from gridwave.blocks.layout import Reach
from gridwave.blocks.method import Frame, Seeds, Solver, TooFarError
from gridwave.blocks.moves import Moves
from gridwave.blocks.ranks import NO_RANK
from gridwave.formats.lazy import Shape, cell_in
from gridwave.grid.neighbourhood import lattice_of
from gridwave.methods.bfs.fields import seeded_distance, whole_steps
from gridwave.methods.terrain import Terrain, as_terrain

REPAIR_SHARE = 64  # steps are repaired cell by cell while fewer than one in so many improve


@dataclass(frozen=True)
class Steps:
    moves: Moves
    dtype: np.dtype[Any]
    limit: float
    cells: int  # in the grid

    fill: ClassVar[float] = -1
    is_exact: ClassVar[bool] = True
    is_repaired_quickly: ClassVar[bool] = False

    @property
    def reach(self) -> Reach:
        return self.moves.reach

    @property
    def signed_type(self) -> np.dtype[Any]:
        return np.dtype(np.int32 if self.cells < 2**31 else np.int64)

    @property
    def working_type(self) -> np.dtype[Any]:
        return np.dtype(np.uint32 if self.cells < 2**31 else np.uint64)

    def parameters(self) -> dict[str, Any]:
        return {**self.moves.parameters(), "limit": None if self.limit == math.inf else int(self.limit)}

    def digests(self, layers: Layers, frame: Frame) -> dict[str, int]:
        return {}

    def among(self, passable: int) -> "Steps":
        """No shortest way has as many steps as there are passable cells, so none longer is followed."""
        return replace(self, limit=min(self.limit, passable))

    def solver(self, layers: Layers, frame: Frame) -> Solver:
        terrain = as_terrain(layers.passable, **self.moves.within(frame))
        return _StepSolver(terrain, whole_steps(self.limit), self.signed_type)

    def values(self, part: NDArray[Any]) -> NDArray[Any]:
        return part.view(self.working_type)

    def stored(self, values: NDArray[Any], corner: Shape) -> NDArray[Any]:
        steps = values.view(self.signed_type)
        if (most := steps.max()) > np.iinfo(self.dtype).max:
            raise TooFarError(
                f"cell {cell_in(corner, steps == most)} is {most:,} steps away, which does not fit "
                f"{self.dtype}: choose a wider dtype, or set a limit"
            )
        return steps


class _StepSolver:
    found: Arrivals

    def __init__(self, terrain: Terrain, limit: int, dtype: np.dtype[Any]) -> None:
        self.terrain, self._limit, self._dtype = terrain, limit, dtype
        self._grid = lattice_of(terrain.hood), terrain.passable.reshape(-1).view(np.uint8)

    def solve(self, seeds: Seeds) -> None:
        passable, hood = self.terrain.passable, self.terrain.hood
        steps = seeds.arrivals.values.astype(np.int64)
        field = seeded_distance(passable, seeds.cells, steps, hood, limit=self._limit, dtype=self._dtype)
        self.found = Arrivals(field, None if seeds.arrivals.ranks is None else np.full(field.shape, NO_RANK))
        self._lower_ranks(seeds)

    def repair(self, seeds: Seeds) -> bool:
        field, order = self.found.values, seeds.arrivals.values.argsort()
        cells, steps = seeds.cells[order], seeds.arrivals.values[order].astype(np.int64)
        most = field.size // REPAIR_SHARE + sum(field.shape)
        if not repair(*self._grid, field.reshape(-1), cells, steps, self._limit, most):
            return False
        self._lower_ranks(seeds)
        return True

    def _lower_ranks(self, seeds: Seeds) -> None:
        (field, ranks, _), offers = self.found, seeds.arrivals.ranks
        if ranks is not None and offers is not None:
            order = offers.argsort(kind="stable")
            flood_ranks(*self._grid, field.reshape(-1), ranks.reshape(-1), seeds.cells[order], offers[order])
