"""Ways to make a maze simpler. Its size is fixed, so they block cells."""

from collections.abc import Iterator

import numpy as np

from gridwave.contest.problems.exam import refilled
from gridwave.contest.problems.maze.exam.cases import best_walk
from gridwave.contest.problems.maze.puzzle import Maze


def complexity(maze: Maze) -> tuple[int, ...]:
    """Fewer open cells."""
    return (int(np.count_nonzero(maze.plates)),)


def keep_the_best_walk(maze: Maze) -> Iterator[Maze]:
    yield Maze(best_walk(maze))


def block_cells(maze: Maze) -> Iterator[Maze]:
    return map(Maze, refilled(maze.plates, maze.plates == 1, 0))


MOVES = (keep_the_best_walk, block_cells)
