"""Which cells are one step apart."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.grid._lattice import Lattice
from gridwave.grid.moves import KNIGHT, Moves, MoveTable, as_move_table, is_listed
from gridwave.grid.options import as_flag, as_integer

Periodic: TypeAlias = bool | Sequence[bool] | NDArray[np.bool_]

MAX_AXES = 32  # kernels keep two bits an axis in one word
MAX_NEIGHBOURS = 20_000  # all neighbours in 9 dimensions are 19,682


class Neighbourhood(NamedTuple):
    """The steps of a grid. Its axes of length 1 give no neighbour, so they are dropped here.

    That changes no flat index. A grid of one cell keeps one axis.
    """

    shape: tuple[int, ...]
    axes: tuple[int, ...]  # where each remaining axis is in the caller's grid
    periodic: tuple[bool, ...]
    connectivity: int
    cut_corners: bool  # True also where there is no diagonal step
    is_sixteen: bool = False  # if so, `connectivity` is 2 and `cut_corners` is False
    listed: MoveTable | None = None  # if there is one, `connectivity` is 0

    def moves(self) -> NDArray[Any]:
        """The change of each coordinate, in a row for each move.

        A move comes after all that change fewer axes, and the knight's moves of a 16-way plane come last.
        Listed moves are followed by their opposites, which only serve to look back along a way.
        """
        if self.listed:
            return np.concatenate([self.listed.offsets, -self.listed.offsets])
        return _moves(len(self.shape), self.connectivity, self.is_sixteen)

    def reversed(self) -> "Neighbourhood":
        """Return the neighbourhood whose moves are the opposites of these."""
        return self._replace(listed=self.listed.reversed()) if self.listed else self


def as_periodic(periodic: Periodic, ndim: int) -> tuple[bool, ...]:
    """One flag for each axis."""
    if type(periodic) is tuple and len(periodic) == ndim and set(map(type, periodic)) == {bool}:
        return periodic
    if isinstance(periodic, np.ndarray):
        periodic = periodic.tolist()
    if isinstance(periodic, str) or not isinstance(periodic, Sequence):
        return (as_flag(periodic, "periodic"),) * ndim
    if len(periodic) != ndim:
        raise InputError(f"periodic must be one flag, or one for each of {ndim} axes, found {len(periodic)}")
    return tuple(as_flag(flag, f"periodic[{axis}]") for axis, flag in enumerate(periodic))


def as_neighbourhood(
    shape: tuple[int, ...],
    connectivity: int = 1,
    cut_corners: bool = True,
    periodic: Periodic = False,
    moves: Moves | MoveTable | None = None,
) -> Neighbourhood:
    hood = _neighbourhood(
        shape,
        as_integer(connectivity, "connectivity", 1),
        as_flag(cut_corners, "cut_corners"),
        as_periodic(periodic, len(shape)),
    )
    if moves is None:
        return hood
    if is_listed(moves):
        if not isinstance(moves, MoveTable):
            moves = as_move_table(moves, shape, as_periodic(periodic, len(shape)), hood.axes)
        return hood._replace(connectivity=0, listed=moves)
    if len(hood.shape) > 2:
        raise InputError(
            f"16-way `moves` need a plane, and the grid has {len(hood.shape)} axes longer than 1"
        )
    # On a plane that is one cell wide, only the moves along it are left.
    return hood._replace(connectivity=2, cut_corners=False, is_sixteen=True) if len(hood.shape) == 2 else hood


@lru_cache(maxsize=64)
def _neighbourhood(
    shape: tuple[int, ...], connectivity: int, cut_corners: bool, periodic: tuple[bool, ...]
) -> Neighbourhood:
    if connectivity > len(shape):
        raise InputError(
            f"connectivity is how many axes one step may change, from 1 (faces) to {len(shape)} "
            f"(all neighbours), found {connectivity}"
        )
    axes = tuple(axis for axis, side in enumerate(shape) if side != 1) or (0,)
    if len(axes) > MAX_AXES:
        raise InputError(f"the grid has {len(axes)} axes longer than 1; the limit is {MAX_AXES}")
    changed = min(connectivity, len(axes))
    neighbours = sum(math.comb(len(axes), count) << count for count in range(1, changed + 1))
    if neighbours > MAX_NEIGHBOURS:
        raise InputError(
            f"connectivity {connectivity} in {len(axes)} dimensions gives a cell {neighbours:,} neighbours; "
            f"the limit is {MAX_NEIGHBOURS:,}"
        )
    return Neighbourhood(
        tuple(shape[axis] for axis in axes),
        axes,
        tuple(periodic[axis] and shape[axis] > 1 for axis in axes),
        changed,
        cut_corners or changed == 1,
    )


@lru_cache(maxsize=16)
def _moves(ndim: int, connectivity: int, is_sixteen: bool) -> NDArray[np.int8]:
    rows = []
    for count in range(1, connectivity + 1):
        for axes, signs in product(combinations(range(ndim), count), product((-1, 1), repeat=count)):
            change = dict(zip(axes, signs, strict=True))
            rows.append([change.get(axis, 0) for axis in range(ndim)])
    moves = np.array([*rows, *KNIGHT] if is_sixteen else rows, np.int8)
    moves.flags.writeable = False
    return moves


@lru_cache(maxsize=16)
def lattice_of(hood: Neighbourhood) -> Lattice:
    return Lattice(hood)
