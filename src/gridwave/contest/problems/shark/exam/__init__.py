"""What the judge needs of the shark problem."""

from gridwave.contest.problems.base import Problem
from gridwave.contest.problems.exam import Exam, joined
from gridwave.contest.problems.found import found
from gridwave.contest.problems.shark.exam import cases, shrinking
from gridwave.contest.problems.shark.exam.mistakes import MISTAKES
from gridwave.contest.problems.shark.puzzle import Sea
from gridwave.language import N_


def make(problem: Problem[Sea]) -> Exam[Sea]:
    return Exam(
        first=found(problem, "first"),
        edges=cases.edges,
        draw_small=cases.draw_small,
        small_count=80,
        rare=cases.rare,
        draw_medium=cases.draw_medium,
        medium_count=30,
        largest=joined(cases.largest, found(problem, "largest")),
        moves=shrinking.MOVES,
        complexity=shrinking.complexity,
        mistakes=MISTAKES,
        time_hint=N_(
            "Some games never end, so stop after second 1000. Keep scents on the board, as an owner and a "
            "time for each cell, and not in lists that must be searched."
        ),
        memory_hint=N_(
            "Some games never end, so stop after second 1000. One owner and one time for each cell is all "
            "that the scents need."
        ),
        time_unit=N_("second"),
    )
