"""The marks of one search are still there for the next."""

from gridwave.contest.workbook.reference import run_changed

run_changed(
    23288,
    {
        "def area(board: list[list[int]], start: tuple[int, int])": "def area(board, start, seen=set())",
        "cells, seen = [start], {start}": "cells = [start]; seen.add(start)",
    },
)
