"""Fields of steps, in blocks."""

import math
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gridwave.blocks._repair import repair
from gridwave.blocks.ground import Ground
from gridwave.blocks.layout import Moves
from gridwave.blocks.measures import Entries, TooFarError, Wave
from gridwave.blocks.rims import UNREACHED, Values
from gridwave.formats.lazy import Box, Shape
from gridwave.grid.arrays import Cell, Mask
from gridwave.grid.neighbourhood import as_neighbourhood, lattice_of
from gridwave.grid.options import as_bound
from gridwave.methods.bfs.fields import seeded_distance, whole_steps

REPAIR_SHARE = 64  # steps are repaired cell by cell while fewer than one in so many improve


def as_steps(shape: Shape, limit: float | None, dtype: DTypeLike | None) -> "Steps":
    bound, kind = as_bound(limit, "limit"), np.dtype(np.int32 if dtype is None else dtype)
    if kind.kind != "i":
        raise TypeError(f"dtype must be a signed integer type, to hold -1, found {kind}")
    return Steps(kind.newbyteorder("="), np.dtype(np.int32 if math.prod(shape) < 2**31 else np.int64), bound)


@dataclass(frozen=True)
class Steps:
    dtype: np.dtype[Any]
    working_type: np.dtype[Any]
    limit: float

    format: ClassVar[int] = 1
    fill: ClassVar[float] = UNREACHED
    is_repaired_quickly: ClassVar[bool] = False

    def parameters(self) -> dict[str, Any]:
        return {"limit": None if self.limit == math.inf else int(self.limit)}

    def among(self, passable: int) -> "Steps":
        """No shortest way has as many steps as there are passable cells, so none longer is followed."""
        return replace(self, limit=min(self.limit, passable))

    def solve(
        self, ground: Ground, moves: Moves, corner: Shape, entries: Entries, known: tuple[Box, Values] | None
    ) -> Wave:
        return _StepWave(self, ground.passable, moves, entries)

    def values(self, part: NDArray[Any]) -> Values:
        return part

    def stored(self, part: NDArray[Any], farthest: Cell, value: float) -> NDArray[Any]:
        if value > np.iinfo(self.dtype).max:
            raise TooFarError(
                f"cell {farthest} is {value:,} steps away, which does not fit {self.dtype}: "
                "choose a wider dtype, or set a limit"
            )
        return part


class _StepWave:
    def __init__(self, steps: Steps, passable: Mask, moves: Moves, entries: Entries) -> None:
        self._hood, self._limit = as_neighbourhood(passable.shape, *moves), whole_steps(steps.limit)
        self._passable = passable.reshape(-1).view(np.uint8)
        cells, values = entries.cells, entries.values.astype(np.int64)
        self.field = seeded_distance(
            passable, cells, values, self._hood, limit=self._limit, dtype=steps.working_type
        )

    def lower(self, entries: Entries) -> bool:
        order = entries.values.argsort()
        cells, values = entries.cells[order], entries.values[order].astype(np.int64)
        most = self.field.size // REPAIR_SHARE + sum(self.field.shape)
        lattice = lattice_of(self._hood)
        return repair(lattice, self._passable, self.field.reshape(-1), cells, values, self._limit, most)
