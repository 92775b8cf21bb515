"""Steiner points: fixed places on the surface of a cell, between which a way crosses it in a straight line.

    o---o---o---o---o      The points of a square cell. Those drawn as `o` are the cell's own, and each `x`
    |               |      belongs to the neighbour for which it is an `o`. So a point has one time, however
    o               x      many cells share it.
    o       +       x
    o               x
    |               |
    x---x---x---x---x

See Lanthier, Maheshwari and Sack, "Approximating shortest paths on weighted polyhedral surfaces" (2001).
"""

from functools import lru_cache
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.neighbourhood import Neighbourhood

Change: TypeAlias = tuple[int, ...]

PARTS = {1: (2, 2), 2: (4, 16), 3: (2, 12)}  # by dimension: the pieces of the shortest side, and of any side


class Points(NamedTuple):
    """The points of one cell. Those that have the same owner are consecutive."""

    offsets: NDArray[np.float64]  # from the centre, in cells
    lengths: NDArray[np.float64]  # between each two, where the centre counts as one more point
    owners: NDArray[np.intc]  # the move to the cell that owns each, or -1 for the cell itself
    slots: NDArray[np.intc]  # the place of each among the points of its owner
    first_links: NDArray[np.intc]  # where the links of each begin, and lastly where all end
    links: NDArray[np.intc]  # rows of a move to a cell that shares the point, and the point's number there
    stretch: float  # the most by which a way over the points is longer than a straight line, as a ratio


def points_of(gates: Neighbourhood, spacing: tuple[float, ...]) -> Points:
    return _points(tuple(map(tuple, gates.moves().tolist())), spacing)


@lru_cache(maxsize=16)
def _points(moves: tuple[Change, ...], spacing: tuple[float, ...]) -> Points:
    """A place here is a point as a count of pieces from the centre along each axis."""
    sides = np.array(spacing)
    fewest, most = PARTS.get(len(sides), (2, 2))
    halves = np.minimum(np.round(fewest * sides / sides.min() / 2 - 0.01), most // 2).astype(np.int64)
    move_numbers = {move: number for number, move in enumerate(moves)}

    def owner(place: Change) -> int:
        return move_numbers.get(tuple((place == halves).astype(int).tolist()), -1)

    places = np.array(sorted(_places(halves, moves), key=owner))
    numbers = {tuple(place): number for number, place in enumerate(places.tolist())}
    slots = [numbers[tuple(place)] for place in np.where(places == halves, -places, places).tolist()]
    links, first_links = [], [0]
    for place in places:
        changes = product(*({0, sign} for sign in (np.sign(place) * (abs(place) == halves)).tolist()))
        for move in sorted(move_numbers[change] for change in changes if any(change)):
            links.append((move, numbers[tuple((place - 2 * halves * moves[move]).tolist())]))
        first_links.append(len(links))

    offsets = places / (2 * halves)
    ends = np.vstack([offsets, np.zeros(len(sides))]) * sides
    lengths = np.sqrt(sum(np.square(column[:, None] - column) for column in ends.T))
    gaps = np.sort(sides / (2 * halves) / sides.min())[
        1:
    ]  # the tangents of the widest angles between two legs
    stretch = float(np.prod(1 / np.cos(np.arctan(gaps) / 2)))
    tables = [owner(tuple(place)) for place in places], slots, first_links, links
    owners, own_slots, firsts, all_links = (np.array(rows, np.intc) for rows in tables)
    return Points(offsets, lengths, owners, own_slots, firsts, all_links, stretch)


def _places(halves: NDArray[np.int64], moves: tuple[Change, ...]) -> list[Change]:
    """Past four axes they would be too many, so only the gates of one or two axes have one."""
    if len(halves) > 4:
        return [move for move in moves if np.count_nonzero(move) <= 2]
    places = product(*(range(-half, half + 1) for half in halves.tolist()))
    return [place for place in places if (np.abs(place) == halves).any()]
