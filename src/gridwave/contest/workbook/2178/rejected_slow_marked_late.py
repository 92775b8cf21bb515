"""A cell is marked when it leaves the queue, so it enters once for each shortest way to it."""

from gridwave.contest.workbook.reference import run_changed

run_changed(
    2178,
    {
        "queue.popleft()": "queue.popleft(); cells[r][c] = step",
        "cells[nr][nc] = cells[r][c] + 1": "pass",
        "show(step, maze, cells)\n    return": "return",
    },
)
