"""One wave of fast marching, and the ways back through it."""

import math
import sys
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.grid._lattice import Lattice
from gridwave.grid.neighbourhood import Neighbourhood, lattice_of
from gridwave.grid.options import Progress
from gridwave.methods.fast_marching import _march, _taut, _trace
from gridwave.methods.fast_marching.points import Points, points_of
from gridwave.methods.layers import slices
from gridwave.methods.terrain import Terrain, overflow

TILE_SHIFTS = {1: (13,), 2: (6, 6), 3: (5, 5, 6)}  # the sides of a tile as powers of two, by the axes cut
LONG = 1.5  # A cell is long if its sides differ by more than this ratio.
NEAR = 32  # A cell is near the source if its time is less than that of so many of its longest sides.


class Care(NamedTuple):
    """How hard a ray beside a wall is mended."""

    look_back: int  # the cells that it is followed back. A further wall is left to the upwind equation
    bends: int  # the most that are added
    has_hinges: bool  # whether its anchor may then slide along an edge
    gains: float  # the hundredths of a step that an offer must gain to be looked at


class Starts(NamedTuple):
    """The distinct flat cells where a wave starts. Without `times` and `vectors` they are sources."""

    cells: NDArray[np.int64]
    ranks: NDArray[np.uint32] | None = None
    times: NDArray[np.float64] | None = None
    vectors: NDArray[np.float32] | None = None  # a row for each: the vector of its ray


class Field(NamedTuple):
    """The arrays that a wave fills. `times` may hold anything before, and the others hold zeros."""

    times: NDArray[np.float64]
    ranks: NDArray[np.uint32] | None = None
    vectors: NDArray[np.float32] | None = None


class Plan(NamedTuple):
    """What the kernels need to know of a terrain."""

    terrain: Terrain
    gates: Lattice  # a move for each face, edge and corner of a cell
    halves: NDArray[np.float64]  # half of each move's length
    cuts: list[tuple[int, int]]  # for each axis, the side of a tile as a power of two, and the count of tiles
    diagonal: float  # of a tile
    points: Points | None  # None if no cell has any
    has_long_cells: bool
    near: float  # as a length
    care_near: Care
    care_far: Care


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
        """The way from a source to a flat cell that was reached."""
        terrain, gates = self.terrain, _gates(self.terrain)
        lattice, points = lattice_of(gates), points_of(gates, terrain.spacing)
        cells, moves, exits = _trace.search(terrain, lattice, points, self.sources, self.field, cell).T
        start = np.unravel_index(cells[0], gates.shape)
        centres = np.cumsum([start, *-gates.moves()[moves[:-1]]], axis=0, dtype=np.float64)
        knots = np.vstack([centres[:1], (centres + points.offsets[exits])[1:], centres[-1:]])
        bends, centres = _taut.pull_taut(
            terrain, lattice, np.append(cells, cell), np.vstack([centres, centres[-1:]]), knots
        )
        bends = bends[np.append(True, np.diff(bends, axis=0).any(axis=1))]
        return Way(bends, centres, self.field.times.item(cell))


def spread(
    terrain: Terrain, starts: Starts, field: Field, limit: float, workers: int, progress: Progress | None
) -> Wave:
    _march.fill(_plan(terrain), starts, field, limit, _horizon(terrain, limit), -1, workers, progress)
    if _may_overflow(terrain):
        for part in slices(field.times.size):
            if (field.times.reshape(-1)[part] == sys.float_info.max).any():
                raise overflow(field.times.dtype)
    return Wave(terrain, starts.cells, field)


def spread_to(terrain: Terrain, start: int, goal: int, limit: float, workers: int) -> Wave | None:
    """A wave that goes only as far as the goal, or None if it does not get there within the limit."""
    times = np.zeros(terrain.passable.size)  # A tile that the wave never nears keeps its zeros.
    starts, field = Starts(np.array([start], np.int64)), Field(times)
    if not _march.fill(_plan(terrain), starts, field, limit, _horizon(terrain, limit), goal, workers, None):
        return None
    if times[goal] == math.inf or times[goal] > limit:
        return None
    if times[goal] == sys.float_info.max:
        raise overflow(times.dtype)
    return Wave(terrain, starts.cells, field)


def _horizon(terrain: Terrain, limit: float) -> float:
    """How far a wave must go to find all times up to a limit, since a correction may lower a time."""
    return min(1.25 * limit, limit + 0.25 * terrain.greatest_cost * sum(terrain.spacing))


def _may_overflow(terrain: Terrain) -> bool:
    return not terrain.greatest_cost * sum(terrain.spacing) * terrain.passable.size < 1e307


def _gates(terrain: Terrain) -> Neighbourhood:
    """All neighbours. Past five axes they are too many, and a move changes two axes unless it may squeeze."""
    hood = terrain.hood
    squeeze = hood.connectivity if hood.cut_corners else 1
    axes = len(hood.shape) if len(hood.shape) <= 5 else max(squeeze, 2)
    return hood._replace(connectivity=axes, cut_corners=True)


def _plan(terrain: Terrain) -> Plan:
    gates, spacing, shape = _gates(terrain), terrain.spacing, terrain.hood.shape
    halves = np.linalg.norm(gates.moves() * np.array(spacing), axis=1) / 2

    cut_axes = sorted(sorted(range(len(shape)), key=lambda axis: -shape[axis])[:3])
    shifts = dict(zip(cut_axes, TILE_SHIFTS[len(cut_axes)], strict=True))
    cuts, sides = [], []
    for axis, side in enumerate(shape):
        shift = shifts.get(axis, side.bit_length())
        cuts.append((shift, max(1, (side + 2**shift - 4) >> shift)))  # the last tile is at least four thick
        sides.append(min(side, 2**shift) * spacing[axis])

    points = points_of(gates, spacing) if terrain.least_cost < terrain.greatest_cost else None
    aspect = max(spacing) / min(spacing)
    near = Care(int(24 * min(aspect, 3)), 3, True, 1)
    far = near._replace(bends=2) if aspect > LONG else Care(12, 2, False, 3)
    return Plan(
        terrain,
        lattice_of(gates),
        halves,
        cuts,
        math.hypot(*sides),
        points,
        aspect > LONG,
        NEAR * max(spacing),
        near,
        far,
    )
