"""What the walls round a cell mean for a shortest way through it.

There are eight headings. The first four are the leads of the quadrants: the diagonal steps, or with four
neighbours the vertical ones. Quadrants k and 3 - k are opposite. The others go along an axis.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.arrays import Mask

QUADRANTS = (1, 1), (1, -1), (-1, 1), (-1, -1)  # their signs of y and x
AXES = (1, 0), (-1, 0), (0, 1), (0, -1)


class Corners(NamedTuple):
    """Flat arrays of bits, for a grid with a border of walls. A wall has no bit set."""

    headings: tuple[tuple[int, int], ...]
    allowed: NDArray[np.uint8]  # for each heading: a step may be taken
    forced: NDArray[np.uint8]  # for each heading: a way that arrives so may have to turn here
    grazed: NDArray[np.uint8]  # for each quadrant: the cell is a subgoal of it


def find_corners(passable: Mask, diagonal: bool, cut_corners: bool) -> Corners:
    height, width = passable.shape
    walled = np.pad(passable, 2)
    is_open = {
        (y, x): walled[1 + y : height + 3 + y, 1 + x : width + 3 + x] for y in (-1, 0, 1) for x in (-1, 0, 1)
    }
    allowed, forced, grazed = (np.zeros((height + 2, width + 2), np.uint8) for _ in range(3))

    def note(bits: NDArray[np.uint8], where: Mask, *places: int) -> None:
        bits |= (where & is_open[0, 0]) * np.uint8(sum(1 << place for place in places))

    for heading, step in enumerate(AXES, 4):
        note(allowed, is_open[step], heading)
    for quadrant, (y, x) in enumerate(QUADRANTS):
        vertical, horizontal = 4 + AXES.index((y, 0)), 4 + AXES.index((0, x))
        if diagonal and cut_corners:  # the lead passes a wall, along or past which a way may have come
            note(allowed, is_open[y, x], quadrant)
            for wall, arrivals in (
                ((y, 0), {horizontal: (0, -x), quadrant ^ 2: (y, -x)}),
                ((0, x), {vertical: (-y, 0), quadrant ^ 1: (-y, x)}),
            ):
                for heading, before in arrivals.items():
                    turns = is_open[y, x] & ~is_open[wall] & is_open[before]
                    note(forced, turns, heading)
                    note(grazed, turns, quadrant, 3 - quadrant)
        else:  # a corner lies to one side of the lead, behind a way that comes along either of its walls
            lead = is_open[y, 0] & is_open[0, x] & is_open[y, x] if diagonal else is_open[y, 0]
            turns = is_open[y, 0] & is_open[0, -x] & ~is_open[y, -x]
            note(allowed, lead, quadrant)
            note(forced, turns, horizontal, *([vertical ^ 1] if diagonal else []))
            note(grazed, turns, quadrant, 3 - quadrant)
    leads = tuple((y, x * diagonal) for y, x in QUADRANTS)
    return Corners(leads + AXES, allowed.ravel(), forced.ravel(), grazed.ravel())
