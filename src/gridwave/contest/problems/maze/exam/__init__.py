"""What the judge needs of the maze problem."""

from gridwave.contest.problems.base import Problem
from gridwave.contest.problems.exam import Exam
from gridwave.contest.problems.maze.exam import cases, shrinking
from gridwave.contest.problems.maze.exam.mistakes import MISTAKES
from gridwave.contest.problems.maze.puzzle import Maze


def make(problem: Problem[Maze]) -> Exam[Maze]:
    return Exam(
        edges=cases.edges,
        draw_small=cases.draw_small,
        small_count=24,
        rare=cases.rare,
        draw_medium=cases.draw_medium,
        medium_count=16,
        largest=cases.largest,
        moves=shrinking.MOVES,
        complexity=shrinking.complexity,
        mistakes=MISTAKES,
        time_hint=(
            "There are 122,880 stacks, so each search must be cheap. Turn each plate once beforehand, pass "
            "over a stack whose entrance or exit is blocked, mark a cell when it enters the queue, and stop "
            "at 12, which no stack can beat."
        ),
        memory_hint=(
            "Keep one stack at a time, and not all 122,880. Mark a cell when it enters the queue, not when "
            "it leaves."
        ),
        time_unit=None,
    )
