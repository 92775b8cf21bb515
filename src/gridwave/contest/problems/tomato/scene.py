"""The replay of a box: the day on which each tomato ripens, and the neighbour that ripens it."""

import numpy as np
from numpy.typing import NDArray

from gridwave.contest.problems.base import Answer, Problem
from gridwave.contest.problems.scenes import MAX_WAVE_CELLS, Scene, Stage, check_size, wave_data
from gridwave.contest.problems.tomato.puzzle import AXIS_NAMES, EMPTY, Box
from gridwave.language import N_, _, ngettext

TITLES = {
    "tomato": N_("Tomatoes"),
    "tomato-3d": N_("Tomatoes in 3-D"),
    "hyper-tomato": N_("Tomatoes in 11-D"),
}

RULES = N_(
    "Each day, a ripe tomato ripens those that are one step from it along any axis. "
    "Nothing passes an empty cell. The answer is the day on which the last one ripens, "
    "or -1 if one never does."
)


def make(problem: Problem[Box]) -> Stage[Box]:
    return Stage(_(TITLES[problem.name]), _(RULES), scene, meanings)


def meanings(answer: Answer) -> tuple[str, ...]:
    (days,) = answer
    special = {-1: _("as not all can ripen"), 0: _("as none is unripe")}
    return (special.get(days, ngettext("day until all are ripe", "days until all are ripe", days)),)


def scene(box: Box) -> Scene:
    check_size(_("cells"), box.cells.size, MAX_WAVE_CELLS)
    days = box.days()
    data = wave_data("tomato", AXIS_NAMES[days.ndim], box.cells != EMPTY, days, parents(days))
    return Scene(box.answer(), data)


def parents(days: NDArray[np.int32]) -> NDArray[np.int8]:
    """For each cell, the direction of a neighbour that is ripe one day earlier, or -1.

    Direction ``2 * axis`` lowers the coordinate on that axis, and ``2 * axis + 1`` raises it.
    """
    found = np.full(days.shape, -1, np.int8)
    for axis in range(days.ndim):
        along, marks = np.moveaxis(days, axis, 0), np.moveaxis(found, axis, 0)
        rise = along[1:] - along[:-1]
        marks[1:][(rise == 1) & (along[1:] > 0)] = 2 * axis
        marks[:-1][(rise == -1) & (along[:-1] > 0)] = 2 * axis + 1
    return found
