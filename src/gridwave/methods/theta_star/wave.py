"""One wave of Theta*, and the ways back through it."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.neighbourhood import lattice_of
from gridwave.grid.options import Progress
from gridwave.methods.fast_marching.mesh import gates_of, half_steps
from gridwave.methods.fast_marching.wave import Field, Way, clear_past
from gridwave.methods.seeds import Seeds
from gridwave.methods.terrain import Terrain
from gridwave.methods.theta_star import _search


@dataclass(frozen=True, eq=False)
class Wave:
    terrain: Terrain
    field: Field
    parents: NDArray[np.int64]

    def trace(self, cell: int) -> Way:
        """The way from a source to a flat cell that was reached."""
        terrain, gates, bends = self.terrain, lattice_of(gates_of(self.terrain)), [cell]
        while (parent := self.parents.item(bends[-1])) != bends[-1]:
            bends.append(parent)
        cells, places = bends[-1:], [0]
        for start, end in pairwise(reversed(bends)):
            cells += _search.cells_between(terrain, gates, start, end)
            places.append(len(cells) - 1)
        centres = np.stack(np.unravel_index(cells, terrain.hood.shape), axis=1, dtype=np.float64)
        for axis in np.flatnonzero(terrain.hood.periodic):
            centres[:, axis] = np.unwrap(centres[:, axis], period=terrain.hood.shape[axis])
        return Way(centres[places], centres, self.field.times.item(cell))


def spread(
    terrain: Terrain, seeds: Seeds, field: Field, limit: float, progress: Progress | None, goal: int = -1
) -> Wave:
    """Fill a field. With a flat cell as its `goal`, only that cell's time is final."""
    parents = np.full(field.times.size, -1, np.int64)
    field.times.fill(math.inf)
    field.times.reshape(-1)[seeds.cells], parents[seeds.cells] = 0, seeds.cells
    if field.ranks is not None and seeds.ranks is not None:
        field.ranks.reshape(-1)[seeds.cells] = seeds.ranks
    gates = lattice_of(gates_of(terrain))
    _search.fill(terrain, gates, half_steps(terrain), seeds.cells, field, parents, limit, goal, progress)
    clear_past(terrain, field, limit)
    return Wave(terrain, field, parents)
