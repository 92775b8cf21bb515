"""The mistakes that change a cheese program's answer, each as a variant of an hour-by-hour simulation."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gridwave.contest.problems.base import Answer
from gridwave.contest.problems.cheese.puzzle import Tray
from gridwave.contest.problems.exam import Mistake, variant
from gridwave.grid.arrays import Mask
from gridwave.language import N_
from gridwave.measure.steps import distance


def simulate(tray: Tray, melting: Callable[[Mask], Mask]) -> Answer:
    """The answer if `melting(cheese)` is what melts in an hour. It stops when nothing does."""
    cheese = tray.cells == 1
    hours = last_count = 0
    while (melted := melting(cheese)).any():
        hours, last_count = hours + 1, int(cheese.sum())
        cheese = cheese & ~melted
    return hours, last_count


def air(cheese: Mask, connectivity: int = 1) -> Mask:
    return distance(~cheese, [0, 0], connectivity=connectivity) >= 0


def beside(mask: Mask, connectivity: int = 1) -> Mask:
    """The cells of the mask, and their neighbours."""
    return distance(np.ones_like(mask), mask, connectivity=connectivity, limit=1) >= 0


def holes_as_air(cheese: Mask) -> Mask:
    return cheese & beside(~cheese)


def diagonal_air(cheese: Mask, melts_at_corners: bool) -> Mask:
    return cheese & beside(air(cheese, 2), 2 if melts_at_corners else 1)


def melting_in_the_sweep(cheese: Mask) -> Mask:
    """A cell that melts is air at once, for the cells that the sweep has yet to reach."""
    airy = air(cheese).tolist()
    for row, column in np.argwhere(cheese).tolist():
        above, below, here = airy[row - 1], airy[row + 1], airy[row]
        here[column] = above[column] or below[column] or here[column - 1] or here[column + 1]
    return cheese & np.array(airy, np.bool_)


def melting_in_the_flood(cheese: Mask) -> Mask:
    """The flood goes on through the cheese that it has just melted, so none is left."""
    return cheese


def holes_stay_closed(tray: Tray) -> Answer:
    """Air is what was air at the start, and the cheese that has melted."""
    holes = (tray.cells == 0) & ~air(tray.cells == 1)
    return simulate(tray, lambda cheese: cheese & beside(~cheese & ~holes))


def nothing_counted_at_first(tray: Tray) -> Answer:
    hours, last_count = tray.answer()
    return hours, 0 if hours == 1 else last_count


MISTAKES: list[Mistake[Tray]] = [
    Mistake(
        "holes-as-air",
        N_("counting holes as air"),
        N_("A 0 is air only if a way of 0s joins it to the border. Flood from a corner to find those."),
        [variant(simulate, melting=holes_as_air)],
    ),
    Mistake(
        "diagonal-air",
        N_("letting air pass diagonally"),
        N_("Air moves, and cheese melts, through the four faces of a cell. Check the table of moves."),
        [variant(simulate, melting=partial(diagonal_air, melts_at_corners=flag)) for flag in (False, True)],
    ),
    Mistake(
        "melting-in-the-sweep",
        N_("melting cheese while still looking for what melts"),
        N_(
            "One hour then eats several layers. Collect the cells that melt, and remove them after "
            "the search."
        ),
        [variant(simulate, melting=melting) for melting in (melting_in_the_sweep, melting_in_the_flood)],
    ),
    Mistake(
        "hole-stays-closed",
        N_("not noticing that a hole has opened"),
        N_("When a hole's wall melts, the whole hole becomes air. Flood again from the border every hour."),
        [variant(holes_stay_closed)],
    ),
    Mistake(
        "first-hour-count",
        N_("a wrong last count when all melts in the first hour"),
        N_("The count is then that of the input. Take it before each hour's melting, not after."),
        [variant(nothing_counted_at_first)],
    ),
]
