"""The contest's limits, each at its edge and just past it."""

import numpy as np
import pytest

from gridwave.contest.problems.cheese.puzzle import Tray
from gridwave.contest.problems.maze.puzzle import Maze
from gridwave.contest.problems.shark.puzzle import Sea
from gridwave.contest.problems.tomato.puzzle import Box


def box(*header, value=0):
    return Box(np.full(header[::-1], value, np.int8))


def tray(rows, columns, cheese=1):
    return Tray(np.pad(np.full((rows - 2, columns - 2), cheese, np.int8), 1))


def sea(side, cells=((0, 0), (1, 1)), scent_life=1):
    board = np.zeros((side, side), np.int32)
    board[tuple(np.transpose(cells))] = range(1, len(cells) + 1)
    priorities = np.tile(np.arange(1, 5, dtype=np.int8), (len(cells), 4, 1))
    return Sea(board, np.ones(len(cells), np.int8), priorities, scent_life)


@pytest.mark.parametrize(
    ("legal", "illegal", "message"),
    [
        (box(2, 2), box(1, 2), "side 1 must be from 2 to 1,000, found 1"),
        (box(2, 1000), box(2, 1001), "side 2 must be from 2 to 1,000, found 1,001"),
        (box(2, 2, 1), box(2, 1, 2), "side 2 must be from 2 to 100, found 1"),
        (box(2, 2, 100), box(2, 2, 101), "side 3 must be from 1 to 100, found 101"),
        (
            box(1000, 1000, *[1] * 9),
            box(101, 9901, *[1] * 9),
            "cells must be from 1 to 1,000,000, found 1,000,001",
        ),
        (box(2, 2, value=1), box(2, 2, value=-1), "at least one tomato"),
        (tray(3, 100), tray(3, 101), "columns must be from 3 to 100, found 101"),
        (tray(100, 3), tray(2, 3), "rows must be from 3 to 100, found 2"),
        (tray(3, 3), tray(3, 3, cheese=0), "some cheese"),
        (tray(3, 3), Tray(np.ones((3, 3), np.int8)), "border"),
        (Maze(np.ones((5, 5, 5), np.int8)), Maze(np.ones((4, 5, 5), np.int8)), "found 4 of 5 x 5"),
        (sea(20), sea(21), "N must be from 2 to 20, found 21"),
        (sea(2), sea(2, [(0, 0)]), "M must be from 2 to 4, found 1"),
        (sea(2, scent_life=1000), sea(2, scent_life=1001), "k must be from 1 to 1,000, found 1,001"),
        (sea(2, [(0, 1), (0, 0)]), sea(2, [(0, 1), (0, 0), (1, 0)]), "shark 2 has none"),
    ],
)
def test_edge(legal, illegal, message):
    assert legal.broken_limit() is None
    assert message in illegal.broken_limit()
