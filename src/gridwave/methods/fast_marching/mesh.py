"""How a terrain is laid out as a mesh of vertices, and the arrays that a wave keeps on it."""

import math
from bisect import bisect_left
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.grid._lattice import Lattice
from gridwave.grid.neighbourhood import Neighbourhood, lattice_of
from gridwave.methods.fast_marching._jumps import has_jumps
from gridwave.methods.fast_marching.points import WAVE_PARTS, Points, points_of
from gridwave.methods.terrain import Terrain

MAX_AXES = 4  # With more, the set of cells round a vertex would take too many bits of its time.
TILE_SHIFTS = {1: (13,), 2: (6, 6), 3: (5, 5, 6)}  # the sides of a tile as powers of two, by the axes cut
NEAR = 10  # A cell is near while the time is less than that of so many of its longest sides.


class Layout(NamedTuple):
    terrain: Terrain
    gates: Lattice  # a move for each face, edge and corner of a cell
    is_open: bool  # whether all cells are passable and cost the same, so that all ways are straight
    pieces: tuple[int, ...]  # into which a cell is cut along each axis
    sides: tuple[float, ...]  # of a piece
    shape: tuple[int, ...]  # in vertices
    strides: tuple[int, ...]
    margin: int  # the entries before the first vertex of an array, and after the last
    shifts: tuple[int, ...]  # the sides of a tile, as powers of two
    tiles: tuple[int, ...]  # along each axis
    span: float  # of a tile's turn, as a length
    width: float  # of a bucket, as a length
    points: Points | None  # None unless the cost jumps
    near: float  # as a length

    def spots(self, of_middle: bool) -> NDArray[np.int64]:
        """The vertices of a cell, or of its middle piece, as steps from its first."""
        steps = (range(n // 2, n // 2 + 2) if of_middle else range(n + 1) for n in self.pieces)
        return np.array(list(product(*steps)), np.int64)


class Arrays(NamedTuple):
    """_mesh.pxd says what these are."""

    words: NDArray[np.uint64]
    origins: NDArray[np.uint32] | None
    positions: NDArray[np.float64]

    def keep(self, size: int) -> None:
        """Give back the memory of all but the first entries. This may move the arrays."""
        for array in self.words, self.origins:
            if array is not None:
                array.resize(size, refcheck=False)


def gates_of(terrain: Terrain) -> Neighbourhood:
    """All neighbours. Past five axes they are too many, and a move changes two axes unless it may squeeze."""
    hood = terrain.hood
    squeeze = hood.connectivity if hood.cut_corners else 1
    axes = len(hood.shape) if len(hood.shape) <= 5 else max(squeeze, 2)
    return hood._replace(connectivity=axes, cut_corners=True)


def half_steps(terrain: Terrain) -> NDArray[np.float64]:
    """Half the length of the move through each gate."""
    halves: NDArray[np.float64] = (
        np.linalg.norm(gates_of(terrain).moves() * np.array(terrain.spacing), axis=1) / 2
    )
    return halves


def pieces_of(spacing: tuple[float, ...]) -> tuple[int, ...]:
    """Interpolation errs along a long side, so one of over 1.5 times the shortest is cut into pieces."""
    return tuple(1 + 2 * bisect_left((1.5, 4.5, 7.5), side / min(spacing)) for side in spacing)


def span_of(terrain: Terrain, tile_diagonal: float) -> float:
    """A turn lasts until the wave has crossed the tile, but is short in a volume that is mostly wall.

    There a long turn winds on into pores that the wave of another tile reaches first, and must be done again.
    """
    is_porous = len(terrain.hood.shape) > 2 and 3 * np.count_nonzero(terrain.passable) < terrain.passable.size
    return tile_diagonal / 8 if is_porous else 1.25 * tile_diagonal


def lay_out(terrain: Terrain, is_open: bool, workers: int) -> Layout:
    hood = terrain.hood
    pieces = (1,) * len(hood.shape) if is_open else pieces_of(terrain.spacing)
    sides = tuple(side / count for side, count in zip(terrain.spacing, pieces, strict=True))
    shape = tuple(n * k + (not wraps) for n, k, wraps in zip(hood.shape, pieces, hood.periodic, strict=True))
    strides = tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
    cut_axes = sorted(sorted(range(len(shape)), key=lambda axis: -shape[axis])[:3])
    cuts = dict(zip(cut_axes, TILE_SHIFTS[len(cut_axes)], strict=True))
    shifts = tuple(cuts.get(axis, n.bit_length()) for axis, n in enumerate(shape))
    tile_diagonal = math.hypot(
        *(min(n, 2**k) * side for n, k, side in zip(shape, shifts, sides, strict=True))
    )
    gates = gates_of(terrain)
    lattice = lattice_of(gates)
    return Layout(
        terrain,
        lattice,
        is_open,
        pieces,
        sides,
        shape,
        strides,
        margin=2 * sum(strides),
        shifts=shifts,
        # The last tile takes the rest, unless that is at least half of one.
        tiles=tuple(max(1, (n + 2**shift // 2) >> shift) for n, shift in zip(shape, shifts, strict=True)),
        span=span_of(terrain, tile_diagonal),
        # A face's base leads its target by at least a side squared over the diagonal. In very long cells,
        # buckets so narrow would hold too little.
        width=min(sides) * max(0.8 * min(sides) / math.hypot(*sides), 0.04),
        points=points_of(gates, sides, WAVE_PARTS) if has_jumps(terrain, lattice, workers) else None,
        near=NEAR * max(sides),
    )


def allocate(layout: Layout, positions: NDArray[Any]) -> Arrays:
    """`positions` are those of the origins, in cells of the terrain."""
    size = math.prod(layout.shape) + 2 * layout.margin
    return Arrays(
        np.zeros(size, np.uint64),
        np.zeros(size, np.uint32) if len(positions) > 1 else None,
        np.ascontiguousarray((positions + 0.5) * layout.pieces),
    )
