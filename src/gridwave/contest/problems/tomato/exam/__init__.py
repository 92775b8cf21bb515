"""What the judge needs of the three tomato problems."""

from functools import partial

from gridwave.contest.problems.base import Problem
from gridwave.contest.problems.exam import Exam, joined
from gridwave.contest.problems.found import found
from gridwave.contest.problems.tomato.exam import cases, shrinking
from gridwave.contest.problems.tomato.exam.mistakes import mistakes_of
from gridwave.contest.problems.tomato.puzzle import AXES, AXIS_NAMES, Box
from gridwave.language import N_


def make(problem: Problem[Box]) -> Exam[Box]:
    ndim = AXES[problem.name]
    return Exam(
        first=joined(found(problem, "first"), partial(cases.beyond_small_counters, ndim)),
        edges=partial(cases.edges, ndim),
        draw_small=partial(cases.draw_small, ndim),
        small_count=60,
        rare=partial(cases.rare, ndim),
        draw_medium=partial(cases.draw_medium, ndim),
        medium_count=24,
        largest=partial(cases.largest, ndim),
        moves=shrinking.MOVES,
        complexity=shrinking.complexity,
        mistakes=mistakes_of(ndim),
        time_hint=N_(
            "Each cell should be handled once. Look for a scan of the whole box on every day, a queue that "
            "is a list popped from the front, a cell that is marked when it leaves the queue and not when it "
            "enters, and slow reading of the input."
        ),
        memory_hint=N_(
            "The queue should never hold a cell twice: mark a cell when it enters the queue, not when it "
            "leaves. Look also for a copy of the box for every day, and a large object for every cell."
        ),
        time_unit=N_("day"),
        axes=AXIS_NAMES[ndim],
        settles=True,
    )
