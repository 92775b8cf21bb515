"""What the judge needs of the cheese problem."""

from gridwave.contest.problems.base import Problem
from gridwave.contest.problems.cheese.exam import cases, shrinking
from gridwave.contest.problems.cheese.exam.mistakes import MISTAKES
from gridwave.contest.problems.cheese.puzzle import Tray
from gridwave.contest.problems.exam import Exam
from gridwave.contest.problems.found import found
from gridwave.language import N_


def make(problem: Problem[Tray]) -> Exam[Tray]:
    return Exam(
        first=found(problem, "first"),
        edges=cases.edges,
        draw_small=cases.draw_small,
        small_count=50,
        rare=cases.rare,
        draw_medium=cases.draw_medium,
        medium_count=24,
        largest=cases.largest,
        moves=shrinking.MOVES,
        complexity=shrinking.complexity,
        mistakes=MISTAKES,
        time_hint=N_(
            "One flood of air an hour is enough. Look for a search from every piece of cheese, a cell that "
            "is marked when it leaves the queue and not when it enters, and a loop that goes on when "
            "nothing melts."
        ),
        memory_hint=N_(
            "The queue should never hold a cell twice: mark a cell when it enters the queue, not when it "
            "leaves."
        ),
        time_unit=N_("hour"),
        settles=True,
    )
