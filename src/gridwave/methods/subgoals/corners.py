"""Find the subgoals: the cells where a wall's corner may force a shortest way to turn.

A *heading* is the direction of a step, and there are eight. Heading k < 4 is the *lead* of quadrant k: its
diagonal step, or with four neighbours its vertical one. Quadrants k and 3 - k are opposite.

    3  5  2
    7  .  6      The headings with eight neighbours; y grows downward.
    1  4  0
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.arrays import Mask

QUADRANTS = (1, 1), (1, -1), (-1, 1), (-1, -1)  # their signs of y and x
AXES = (1, 0), (-1, 0), (0, 1), (0, -1)
BAND = 1 << 17  # cells at a time, which stay in the cache


class Corners(NamedTuple):
    """Flat arrays of bits, for a grid with a border of walls. A wall has no bit set."""

    headings: tuple[tuple[int, int], ...]
    allowed: NDArray[np.uint8]  # for each heading: a step may be taken
    forced: NDArray[np.uint8]  # for each heading: a way that arrives so may have to turn here
    grazed: NDArray[np.uint8]  # for each quadrant: the cell is a subgoal of it


def find_corners(passable: Mask, diagonal: bool, cut_corners: bool) -> Corners:
    walled = np.pad(passable, 2)
    bits = np.zeros((3, walled.shape[0] - 2, walled.shape[1] - 2), np.uint8)
    rows = BAND // walled.shape[1] + 1
    for top in range(0, bits.shape[1], rows):
        _fill(walled[top : top + rows + 2], bits[:, top : top + rows], diagonal, cut_corners)
    leads = tuple((y, x * diagonal) for y, x in QUADRANTS)
    return Corners(leads + AXES, *bits.reshape(3, -1))


def _fill(around: Mask, all_bits: NDArray[np.uint8], diagonal: bool, cut_corners: bool) -> None:
    """Set the three arrays of bits for some rows. `around` is their mask, with one more cell on each side."""
    allowed, forced, grazed = all_bits
    height, width = allowed.shape
    is_open = {(y, x): around[1 + y :, 1 + x :][:height, :width] for y in (-1, 0, 1) for x in (-1, 0, 1)}

    def note(bits: NDArray[np.uint8], where: Mask, *places: int) -> None:
        bits |= (where & is_open[0, 0]) * np.uint8(sum(1 << place for place in places))

    for heading, step in enumerate(AXES, 4):
        note(allowed, is_open[step], heading)
    for quadrant, (y, x) in enumerate(QUADRANTS):
        vertical, horizontal = 4 + AXES.index((y, 0)), 4 + AXES.index((0, x))
        if diagonal and cut_corners:  # a way turns where the diagonal step passes a wall that hid its end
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
