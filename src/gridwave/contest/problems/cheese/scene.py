"""The replay of a tray: the hour in which each cell becomes air."""

from gridwave.contest.problems.base import PLANE_AXES, Answer, Problem
from gridwave.contest.problems.cheese.puzzle import Tray
from gridwave.contest.problems.scenes import MAX_WAVE_CELLS, Scene, Stage, check_size, wave_data
from gridwave.language import N_, _, ngettext

RULES = N_(
    "Each hour, all cheese with a side on air melts at once. A hole is not air until melting opens it. "
    "The answer is the hours until no cheese is left, and how many cells melt in the last hour."
)


def make(_problem: Problem[Tray]) -> Stage[Tray]:
    return Stage(_("Melting cheese"), _(RULES), scene, meanings)


def meanings(answer: Answer) -> tuple[str, ...]:
    hours, cells = answer
    return (
        ngettext("hour to melt", "hours to melt", hours),
        ngettext("cell in the last hour", "cells in the last hour", cells),
    )


def scene(tray: Tray) -> Scene:
    check_size(_("cells"), tray.cells.size, MAX_WAVE_CELLS)
    data = wave_data("cheese", PLANE_AXES, tray.cells != 0, tray.hours())
    return Scene(tray.answer(), data)
