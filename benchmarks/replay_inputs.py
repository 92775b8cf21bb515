"""Random puzzles of any size, for the replay's benchmark, tests and screenshots."""

import numpy as np

from gridwave.contest.problems.cheese.puzzle import Tray
from gridwave.contest.problems.maze.puzzle import Maze
from gridwave.contest.problems.shark.puzzle import Sea
from gridwave.contest.problems.tomato.puzzle import EMPTY, RIPE, UNRIPE, Box


def box(shape: tuple[int, ...], empty: float, ripe: int, seed: int = 0) -> Box:
    """A share of empty cells, and a number of ripe tomatoes."""
    random = np.random.default_rng(seed)
    cells = np.where(random.random(shape) < empty, EMPTY, UNRIPE).astype(np.int8)
    cells.flat[random.choice(cells.size, ripe, replace=False)] = RIPE
    return Box(cells)


def corridor(side: int) -> Box:
    """One winding line of tomatoes, ripe at its end, which takes the most days."""
    cells = np.full((side, side), UNRIPE, np.int8)
    cells[1::4, :-1] = cells[3::4, 1:] = EMPTY
    cells[0, 0] = RIPE
    return Box(cells)


def tray(rows: int, columns: int, seed: int = 0) -> Tray:
    """An oval cheese with round holes."""
    random = np.random.default_rng(seed)
    y, x = np.ogrid[:rows, :columns]
    cheese = ((y - (rows - 1) / 2) / (rows / 2 - 1)) ** 4 + (
        (x - (columns - 1) / 2) / (columns / 2 - 1)
    ) ** 4 < 1
    for row, column, radius in random.random((rows * columns // 70, 3)) * (rows, columns, 2.5):
        cheese &= np.hypot(y - row, x - column) > radius + 0.5
    return Tray(cheese.astype(np.int8))


def maze(layers: int, side: int, open_share: float, seed: int = 0) -> Maze:
    return Maze((np.random.default_rng(seed).random((layers, side, side)) < open_share).astype(np.int8))


def sea(side: int, sharks: int, scent_life: int, seed: int = 0) -> Sea:
    """Every fifth cell starts empty, in the pattern that gives each inner cell an empty neighbour."""
    random = np.random.default_rng(seed)
    y, x = np.ogrid[:side, :side]
    empty = np.pad((x + 2 * y) % 5 == 0, 1)
    allowed = empty[:-2, 1:-1] | empty[2:, 1:-1] | empty[1:-1, :-2] | empty[1:-1, 2:]
    board = np.zeros((side, side), np.int32)
    board.flat[random.choice(np.flatnonzero(allowed), sharks, replace=False)] = np.arange(1, sharks + 1)
    priorities = (random.random((sharks, 4, 4)).argsort() + 1).astype(np.int8)
    return Sea(board, random.integers(1, 5, sharks, np.int8), priorities, scent_life)
