"""Fields of steps, in blocks. The kernels' -1, read as unsigned, is the largest value that rims need."""

import math
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from gridwave.blocks._repair import flood_ranks, repair
from gridwave.blocks.contents import Layers, cell_in
from gridwave.blocks.layout import Reach
from gridwave.blocks.method import Frame, Seeds, Solver, TooFarError
from gridwave.blocks.moves import Moves
from gridwave.blocks.ranks import NO_RANK
from gridwave.formats.lazy import Shape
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
        return _StepSolver(self, as_terrain(layers.passable, **self.moves.within(frame)))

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
    field: NDArray[Any]
    ranks: NDArray[np.uint32] | None = None

    def __init__(self, steps: Steps, terrain: Terrain) -> None:
        self._steps, self._terrain, self._limit = steps, terrain, whole_steps(steps.limit)
        self._grid = lattice_of(terrain.hood), terrain.passable.reshape(-1).view(np.uint8)

    @property
    def nbytes(self) -> int:
        return sum(a.nbytes for a in (self._terrain.passable, self.field, self.ranks) if a is not None)

    def solve(self, seeds: Seeds) -> None:
        terrain, values, dtype = self._terrain, seeds.values.astype(np.int64), self._steps.signed_type
        self.field = seeded_distance(
            terrain.passable, seeds.cells, values, terrain.hood, limit=self._limit, dtype=dtype
        )
        if seeds.ranks is not None:
            self.ranks = np.full(self.field.shape, NO_RANK)
        self._lower_ranks(seeds)

    def repair(self, seeds: Seeds) -> bool:
        order = seeds.values.argsort()
        cells, values = seeds.cells[order], seeds.values[order].astype(np.int64)
        most = self.field.size // REPAIR_SHARE + sum(self.field.shape)
        if not repair(*self._grid, self.field.reshape(-1), cells, values, self._limit, most):
            return False
        self._lower_ranks(seeds)
        return True

    def _lower_ranks(self, seeds: Seeds) -> None:
        if self.ranks is not None and seeds.ranks is not None:
            order = seeds.ranks.argsort(kind="stable")
            field, ranks = self.field.reshape(-1), self.ranks.reshape(-1)
            flood_ranks(*self._grid, field, ranks, seeds.cells[order], seeds.ranks[order])
