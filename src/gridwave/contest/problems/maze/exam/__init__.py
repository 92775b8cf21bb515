"""What the judge needs of the maze problem."""

from gridwave.contest.problems.base import Problem
from gridwave.contest.problems.exam import Exam, joined
from gridwave.contest.problems.found import found
from gridwave.contest.problems.maze.exam import cases, shrinking
from gridwave.contest.problems.maze.exam.mistakes import MISTAKES
from gridwave.contest.problems.maze.puzzle import Maze
from gridwave.language import N_


def make(problem: Problem[Maze]) -> Exam[Maze]:
    return Exam(
        first=found(problem, "first"),
        edges=cases.edges,
        draw_small=cases.draw_small,
        small_count=24,
        rare=joined(cases.rare, found(problem, "rare")),
        draw_medium=cases.draw_medium,
        medium_count=16,
        largest=cases.largest,
        moves=shrinking.MOVES,
        complexity=shrinking.complexity,
        mistakes=MISTAKES,
        time_hint=N_(
            "There are 122,880 stacks, so each search must be cheap. Turn each plate once beforehand, pass "
            "over a stack whose entrance or exit is blocked, mark a cell when it enters the queue, and stop "
            "at 12, which no stack can beat."
        ),
        memory_hint=N_(
            "Keep one stack at a time, and not all 122,880. Mark a cell when it enters the queue, not when "
            "it leaves."
        ),
        time_unit=None,
    )
