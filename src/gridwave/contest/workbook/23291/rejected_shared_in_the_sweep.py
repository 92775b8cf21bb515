"""Fish that have just moved count for the next pair of bowls."""

from gridwave.contest.workbook.reference import run_changed

run_changed(23291, {"(fish - pile[nx][ny])": "(after[x][y] - after[nx][ny])"})
