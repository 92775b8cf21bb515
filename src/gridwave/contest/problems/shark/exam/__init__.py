"""What the judge needs of the shark problem."""

from gridwave.contest.problems.base import Problem
from gridwave.contest.problems.exam import Exam
from gridwave.contest.problems.shark.exam import cases, shrinking
from gridwave.contest.problems.shark.exam.mistakes import MISTAKES
from gridwave.contest.problems.shark.puzzle import Sea


def make(problem: Problem[Sea]) -> Exam[Sea]:
    return Exam(
        edges=cases.edges,
        draw_small=cases.draw_small,
        small_count=80,
        rare=cases.rare,
        draw_medium=cases.draw_medium,
        medium_count=30,
        largest=cases.largest,
        moves=shrinking.MOVES,
        complexity=shrinking.complexity,
        mistakes=MISTAKES,
        time_hint=(
            "Some games never end, so stop after second 1000. Keep scents on the board, as an owner and a "
            "time for each cell, and not in lists that must be searched."
        ),
        memory_hint=(
            "Some games never end, so stop after second 1000. One owner and one time for each cell is all "
            "that the scents need."
        ),
        time_unit="second",
    )
