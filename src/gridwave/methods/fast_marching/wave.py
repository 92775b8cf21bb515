"""One wave of fast marching, and the ways back through it."""

import math
import sys
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.neighbourhood import lattice_of
from gridwave.grid.options import Progress
from gridwave.methods.fast_marching import _taut, _trace, mesh
from gridwave.methods.fast_marching._centres import Centres
from gridwave.methods.fast_marching._grid_bound import hold_to_grid
from gridwave.methods.fast_marching._march import March
from gridwave.methods.fast_marching._seeds import plant
from gridwave.methods.fast_marching.points import ROUTE_PARTS, Points, points_of
from gridwave.methods.layers import slices
from gridwave.methods.seeds import Seeds
from gridwave.methods.terrain import Terrain, overflow

SLAB = 1 << 22  # about the cells whose centres are found before the memory of their vertices is given back
WIDE_WEIGHT, WIDE_NODES = 0.8, 100_000  # for a second search, where the first finds too long a way
OVERFLOWED = 0.999e308  # The march's keys stop at 1e308, so a time near that may stand for any later one.


class Field(NamedTuple):
    """The arrays that a wave fills. `times` may hold anything before, and `ranks` holds zeros."""

    times: NDArray[np.float64]
    ranks: NDArray[np.uint32] | None = None


class Way(NamedTuple):
    """On an axis that wraps, its coordinates go on counting past the ends."""

    bends: NDArray[np.float64]
    centres: NDArray[np.float64]  # of the cells that hold it
    time: float


@dataclass(frozen=True, eq=False)
class Wave:
    terrain: Terrain
    sources: NDArray[np.int64]  # flat and ascending
    field: Field

    def trace(self, cell: int) -> Way:
        """The way from a source to a flat cell that was reached.

        A way over the Steiner points is a little longer than the field says. The first search weights its
        estimate by as much, and so goes nearly straight. Now and then it takes a worse side of a wall.
        """
        time = self.field.times.item(cell)
        points = points_of(mesh.gates_of(self.terrain), self.terrain.spacing, ROUTE_PARTS)
        way = self._search(cell, points, points.stretch + 0.01, math.inf)
        if way is None:
            raise RuntimeError("a cell that the wave reached has no way back")
        if way.time > 1.02 * time:
            wider = self._search(cell, points, WIDE_WEIGHT, WIDE_NODES)
            way = wider if wider and wider.time < way.time else way
        return way._replace(time=time)

    def _search(self, cell: int, points: Points, weight: float, most: float) -> Way | None:
        """A taut way with its polyline's own time, unless that needs more than `most` nodes."""
        terrain, gates = self.terrain, mesh.gates_of(self.terrain)
        lattice = lattice_of(gates)
        rows = _trace.search(terrain, lattice, points, self.sources, self.field, cell, weight, most)
        if rows is None:
            return None
        cells, moves, exits = rows.T
        start = np.unravel_index(cells[0], gates.shape)
        centres = np.cumsum([start, *-gates.moves()[moves[:-1]]], axis=0, dtype=np.float64)
        knots = np.vstack([centres[:1], (centres + points.offsets[exits])[1:], centres[-1:]])
        bends, centres, time = _taut.pull_taut(
            terrain, lattice, np.append(cells, cell), np.vstack([centres, centres[-1:]]), knots
        )
        return Way(bends[np.append(True, np.diff(bends, axis=0).any(axis=1))], centres, time)


def spread(
    terrain: Terrain,
    seeds: Seeds,
    field: Field,
    limit: float,
    workers: int,
    progress: Progress | None,
    goal: int = -1,
) -> Wave:
    """Fill a field. With a flat cell as its `goal`, the wave stops soon after it has got there."""
    shape, cells = terrain.hood.shape, seeds.cells
    is_open = terrain.least_cost == terrain.greatest_cost and bool(terrain.passable.all())
    layout = mesh.lay_out(terrain, is_open, workers)
    arrays = mesh.allocate(layout, np.stack(np.unravel_index(cells, shape), axis=1))
    march = March(layout, arrays, limit, workers, progress)
    plant(march, cells, np.arange(len(cells), dtype=np.uint32), layout.spots(of_middle=True), None)
    limit = march.spread(goal)

    # The vertices' memory shrinks as the field's is first touched, so that the two together stay small.
    centres = Centres(march, field.times, field.ranks, seeds.ranks)
    layers = shape[0] if len(shape) == 1 else max(1, SLAB // math.prod(shape[1:]))
    for first in reversed(range(0, shape[0], layers)):
        centres.find(shape, first, min(first + layers, shape[0]))
        if first:
            arrays.keep((first * layout.pieces[0] + 1) * layout.strides[0] + 2 * layout.margin)
            march.find_arrays()
    field.times.reshape(-1)[cells] = 0
    if field.ranks is not None and seeds.ranks is not None:
        field.ranks.reshape(-1)[cells] = seeds.ranks
    hold_to_grid(march, shape, mesh.half_steps(terrain), field)
    clear_past(terrain, field, limit)
    return Wave(terrain, cells, field)


def clear_past(terrain: Terrain, field: Field, limit: float) -> None:
    """Clear the cells that are past a limit. Refuse a time that may have overflowed."""
    may_overflow = not terrain.greatest_cost * sum(terrain.spacing) * field.times.size < 1e307
    for part in slices(field.times.size) if may_overflow or limit < math.inf else ():
        times = field.times.reshape(-1)[part]
        is_past = times > min(limit, sys.float_info.max)
        times[is_past] = math.inf
        if field.ranks is not None:
            field.ranks.reshape(-1)[part][is_past] = 0
        if may_overflow and (times[~is_past] > OVERFLOWED).any():
            raise overflow(times.dtype)
