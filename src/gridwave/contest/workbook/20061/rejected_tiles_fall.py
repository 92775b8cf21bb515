"""Tiles fall into the gaps after a line is scored, much as in the first game, 19235."""

from gridwave.contest.workbook.reference import run_changed

run_changed(
    20061,
    {
        "remove(board, line)": "board[line] = [0] * WIDTH",
        "    while any(": "    if full: board[:] = map(list, zip(*map(sorted, zip(*board))))\n    while any(",
    },
)
