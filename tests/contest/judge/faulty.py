"""The C programs in programs/, and the faults that each can be told to have."""

import shlex
import subprocess
from pathlib import Path

import numpy as np

from gridwave.contest.problems import TABLE, find
from gridwave.contest.problems.tomato.puzzle import AXES

PROGRAMS = Path(__file__).parent / "programs"

UNMODELLED = {
    "tomato": ["wraps-round", "last-column-missed", "depth-first", "first-cell-missed"],
    "cheese": ["two-faces", "not-from-below", "first-count"],
    "maze": ["never-left", "last-way-through", "first-plate-on-top"],
    "shark": ["retreats-backwards", "retreats-onto-any", "never-turns", "stops-at-500", "stops-at-2000"],
}
# These show only near the end of the range of some size, parameter or answer.
AT_THE_EXTREMES = {
    "tomato": ["days-in-19-bits"],
    "hyper-tomato": ["short-fifth-side"],
    "cheese": ["fewest-melted", "count-in-12-bits"],
    "maze": ["gives-up-at-40"],
    "shark": ["numbers-in-bytes", "count-in-a-byte", "room-for-300", "scent-in-a-byte"],
}
# These give no wrong answer, given time.
SLOW = {"tomato": ["rescan", "pop-front", "mark-late"], "shark": ["tests-after-the-loop"]}


def exam_of(name):
    return find(name).part("exam")


def cases_of(name, seed=0):
    """All that the exam gives, each as its name and its puzzle, with the largest last."""
    exam, random = exam_of(name), np.random.default_rng(seed)
    return [
        *exam.first(random),
        *exam.edges(random),
        *(("small", exam.draw_small(random)) for _ in range(exam.small_count)),
        *exam.rare(random),
        *(("medium", exam.draw_medium(random)) for _ in range(exam.medium_count)),
        *exam.largest(random),
    ]


def modelled(name):
    """A modelled fault has the name of its mistake."""
    return [mistake.name for mistake in exam_of(name).mistakes]


def unmodelled(name):
    return UNMODELLED[TABLE[name][1]]


def slow(name):
    return SLOW.get(TABLE[name][1], [])


def command(folder, name, fault="none"):
    """The command for that problem's program with that fault. It is built in `folder` on first use."""
    binary = folder / TABLE[name][1]
    if not binary.exists():
        subprocess.run(["cc", "-O2", "-o", binary, PROGRAMS / f"{binary.name}.c"], check=True)
    return f"exec {shlex.quote(str(binary))} {AXES.get(name, '')} {fault}"
