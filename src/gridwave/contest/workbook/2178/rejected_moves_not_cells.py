"""The moves are counted, which are one fewer than the cells."""

from gridwave.contest.workbook.reference import run_changed

run_changed(2178, {"return cells[-1][-1]": "return cells[-1][-1] - 1"})
