"""Listed moves: one-way jumps, of which only the two ends matter."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError
from gridwave.grid.arrays import Mask, as_array

MAX_MOVES = 1000
MAX_CHANGE = 10**9  # kernels keep a change in 32 bits

KNIGHT = ((-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1))
NAMED = {"knight": KNIGHT, "hex": ((-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0))}


@dataclass(frozen=True, eq=False)
class Move:
    """A one-way jump, for a Map's list of `moves`. Only its two ends need be passable.

    Parameters
    ----------
    offset : sequence of int
        The change of each coordinate.
    cost : float
        What it takes, from 0 up. That is multiplied by the Map's `cost` of the cell entered.
    leaving, entering : array_like of bool, optional
        Where it may start, and where it may end. They broadcast to the grid, and are not copied out to it.

    Examples
    --------
    >>> from gridwave import Map
    >>> right, left = Move([1]), Move([-1], cost=5, entering=[False, True, True])
    >>> Map([1, 1, 1], moves=[right, left]).spread([2]).times.tolist()
    [inf, 5.0, 0.0]
    """

    offset: ArrayLike
    cost: float = 1
    leaving: ArrayLike | None = None
    entering: ArrayLike | None = None


@dataclass(frozen=True, eq=False)
class MoveTable:
    """Listed moves once they are checked, on the axes of a Neighbourhood. There is at least one.

    A change is less than its axis is long, and on a periodic axis it goes the shorter way round. A mask has
    length 1 on the axes that it broadcasts along, and moves that were given one mask share it.
    """

    offsets: NDArray[np.int64]
    costs: NDArray[np.float64]
    leaving: tuple[Mask | None, ...]
    entering: tuple[Mask | None, ...]

    def reversed(self) -> "MoveTable":
        return replace(self, offsets=-self.offsets, leaving=self.entering, entering=self.leaving)


Moves: TypeAlias = str | Iterable[Move | Sequence[int]] | NDArray[np.integer[Any]]


def is_listed(moves: Moves | MoveTable | None) -> bool:
    return not (moves is None or (isinstance(moves, str) and moves == "16-way"))


def as_move_table(
    moves: Moves, shape: tuple[int, ...], periodic: tuple[bool, ...], axes: tuple[int, ...]
) -> MoveTable:
    """Check the moves, and keep those that fit in the grid. `axes` are those that are kept."""
    given = _as_list(moves, len(shape))
    masks: dict[int, Mask] = {}

    def shared(mask: ArrayLike | None, name: str) -> Mask | None:
        if mask is not None and id(mask) not in masks:
            compact = _as_compact_mask(mask, shape, name)
            masks[id(mask)] = compact.reshape([compact.shape[axis] for axis in axes])
        return masks.get(id(mask))

    rows = []
    for number, move in enumerate(given):
        name = f"moves[{number}]"
        offset, cost = _as_offset(move.offset, shape, periodic, name), _as_cost(move.cost, name)
        ends = shared(move.leaving, f"{name}.leaving"), shared(move.entering, f"{name}.entering")
        if any(offset) and all(abs(change) < side for change, side in zip(offset, shape, strict=True)):
            rows.append(([offset[axis] for axis in axes], cost, *ends))
    # If none fits, a move that stays where it is stands in.
    offsets, costs, leaving, entering = zip(*(rows or [([0] * len(axes), 1.0, None, None)]), strict=True)
    return MoveTable(np.array(offsets, np.int64), np.array(costs), leaving, entering)


def _as_list(moves: Moves, ndim: int) -> list[Move]:
    if isinstance(moves, str):
        if moves not in NAMED:
            raise InputError(f"`moves` must be 16-way, knight, hex or a list of moves, found {moves!r}")
        if ndim != 2:
            raise InputError(f"{moves} `moves` need a grid of 2 axes, found {ndim}")
        moves = NAMED[moves]
    if not isinstance(moves, Iterable):
        raise TypeError(f"moves must be a name, or a list of offsets or Moves, found {type(moves).__name__}")
    given = [move if isinstance(move, Move) else Move(move) for move in moves]
    if not 0 < len(given) <= MAX_MOVES:
        raise InputError(f"`moves` must list from 1 to {MAX_MOVES:,} moves, found {len(given):,}")
    return given


def _as_offset(given: ArrayLike, shape: tuple[int, ...], periodic: tuple[bool, ...], name: str) -> list[int]:
    array = as_array(given, name)
    if array.shape != (len(shape),):
        raise InputError(f"{name} must have a change for each of {len(shape)} axes, found {array.tolist()}")
    if array.dtype.kind not in "iu":
        raise TypeError(f"the offset of {name} must be integers, found {array.tolist()}")
    if max(map(abs, array.tolist())) > MAX_CHANGE:
        raise InputError(f"{name} is {array.tolist()}; the limit on a change is {MAX_CHANGE:,}")
    return [
        (change + side // 2) % side - side // 2 if wraps and side else change
        for change, side, wraps in zip(array.tolist(), shape, periodic, strict=True)
    ]


def _as_cost(cost: object, name: str) -> float:
    if isinstance(cost, bool) or not isinstance(cost, Real):
        raise TypeError(f"the cost of {name} must be a number, found {type(cost).__name__}")
    if not 0 <= float(cost) < math.inf:
        raise InputError(f"the cost of {name} must be finite and 0 or more, found {cost}")
    return float(cost)


def _as_compact_mask(mask: ArrayLike, shape: tuple[int, ...], name: str) -> Mask:
    """A copy with the grid's number of axes, in which an axis that was broadcast already has length 1."""
    array = as_array(mask, name)
    if array.dtype.kind not in "biu":
        raise TypeError(f"{name} must hold booleans or integers, found {array.dtype}")
    sides = (1,) * (len(shape) - array.ndim) + array.shape
    if len(sides) != len(shape) or any(own not in (1, side) for own, side in zip(sides, shape, strict=True)):
        raise InputError(f"{name} has shape {array.shape}, which does not broadcast to the grid's {shape}")
    array = array.reshape(sides)
    return np.array(array[*(slice(None if stride else 1) for stride in array.strides)], bool, order="C")
