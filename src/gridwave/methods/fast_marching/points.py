"""Steiner points: fixed places on the surface of a cell, between which a way crosses it in a straight line.

    0---0---0---0---2      The points of a square cell, each marked with the corner that owns it. A vertex
    |               |      owns itself, and the points on the edges and faces that go up from it. So a point
    0               2      has one time, however many cells share it.
    0       +       2
    0               2
    |               |
    1---1---1---1---3

See Lanthier, Maheshwari and Sack, "Approximating shortest paths on weighted polyhedral surfaces" (2001).
"""

from functools import lru_cache
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.neighbourhood import Neighbourhood

Change: TypeAlias = tuple[int, ...]

# By dimension, the parts into which points cut the shortest side, and the most for any side. A whole wave can
# afford fewer than one route.
ROUTE_PARTS = {2: (4, 16), 3: (2, 12)}
WAVE_PARTS = {2: (4, 8), 3: (2, 4)}


class Points(NamedTuple):
    """The points of one cell. Those that a corner owns are consecutive, and the first is the corner."""

    offsets: NDArray[np.float64]  # from the centre, in cells
    lengths: NDArray[np.float64]  # between each two, where the centre counts as one more point
    first_points: NDArray[np.intc]  # where the points of each corner begin, and lastly where all end
    slots: NDArray[np.intc]  # the place of each among all the points of its owner
    sharers: NDArray[np.uint32]  # for each slot, the set of cells round the owner that have that point
    numbers: NDArray[np.intc]  # for each slot and each of those cells, the point's number in the cell
    first_links: NDArray[np.intc]  # where the links of each begin, and lastly where all end
    links: NDArray[np.intc]  # rows of a move to a cell that shares the point, and the point's number there
    stretch: float  # the most by which a way over the points is longer than a straight line, as a ratio


def points_of(gates: Neighbourhood, spacing: tuple[float, ...], parts: dict[int, tuple[int, int]]) -> Points:
    return _points(tuple(map(tuple, gates.moves().tolist())), spacing, *parts.get(len(spacing), (2, 2)))


@lru_cache(maxsize=16)
def _points(moves: tuple[Change, ...], spacing: tuple[float, ...], fewest: int, most: int) -> Points:
    """A place here is a point as a count of parts from the centre along each axis."""
    sides = np.array(spacing)
    halves = np.minimum(np.round(fewest * sides / sides.min() / 2 - 0.01), most // 2).astype(np.int64)
    move_numbers = {move: number for number, move in enumerate(moves)}

    places = _places(halves)
    bits, cells = 1 << np.arange(len(sides)), np.arange(2 ** len(sides))
    places = places[np.argsort((places == halves) @ bits, kind="stable")]
    owners = (places == halves) @ bits
    numbers = {tuple(place): number for number, place in enumerate(places.tolist())}
    slots = [numbers[tuple(place)] for place in np.where(places == halves, -places, places).tolist()]
    in_cells = np.full((np.count_nonzero(owners == 0), len(cells)), -1, np.intc)
    in_cells[slots, cells[-1] ^ owners] = np.arange(len(places))
    sharers = ((in_cells >= 0) @ (1 << cells)).astype(np.uint32)
    links, first_links = [], [0]
    for place in places:
        changes = product(*({0, sign} for sign in (np.sign(place) * (abs(place) == halves)).tolist()))
        for move in sorted(move_numbers[change] for change in changes if any(change)):
            links.append((move, numbers[tuple((place - 2 * halves * moves[move]).tolist())]))
        first_links.append(len(links))

    offsets = places / (2 * halves)
    ends = np.vstack([offsets, np.zeros(len(sides))]) * sides
    lengths = np.sqrt(sum(np.square(column[:, None] - column) for column in ends.T))
    tangents = np.sort(sides / (2 * halves) / sides.min())[1:]  # of the widest angles between two legs
    stretch = float(np.prod(1 / np.cos(np.arctan(tangents) / 2)))
    first_points = owners.searchsorted(np.arange(len(cells) + 1)).astype(np.intc)
    own_slots, firsts, all_links = (np.array(rows, np.intc) for rows in (slots, first_links, links))
    return Points(offsets, lengths, first_points, own_slots, sharers, in_cells, firsts, all_links, stretch)


def _places(halves: NDArray[np.int64]) -> NDArray[np.int64]:
    places = np.array(list(product(*(range(-half, half + 1) for half in halves.tolist()))))
    kept: NDArray[np.int64] = places[(np.abs(places) == halves).any(axis=1)]
    return kept
