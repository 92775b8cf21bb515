"""The replay of a box: the day on which each tomato ripens, and the neighbour that ripens it."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from gridwave.contest.problems.base import Problem
from gridwave.contest.problems.scenes import MAX_WAVE_CELLS, Scene, Stage, check_size, wave_data
from gridwave.contest.problems.tomato.puzzle import AXIS_NAMES, EMPTY, Box

TITLES = {"tomato": "Tomatoes", "tomato-3d": "Tomatoes in 3-D", "hyper-tomato": "Tomatoes in 11-D"}

RULES = (
    "Each day, a ripe tomato ripens those that are one step from it along any axis. "
    "Nothing passes an empty cell. The answer is the day on which the last one ripens, "
    "or -1 if one never does."
)


def make(problem: Problem[Box]) -> Stage[Box]:
    return Stage(TITLES[problem.name], RULES, scene)


def scene(box: Box) -> Scene:
    check_size("cells", box.cells.size, MAX_WAVE_CELLS)
    days = box.days()
    data = wave_data("tomato", AXIS_NAMES[days.ndim], box.cells != EMPTY, days, parents(days))
    (answer,) = box.answer()
    meanings = {-1: "as not all can ripen", 0: "as none is unripe", 1: "day until all are ripe"}
    return Scene((answer,), meanings.get(answer, "days until all are ripe"), data)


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
