"""A cell at 0 cools too."""

from gridwave.contest.workbook.reference import run_changed

run_changed(23289, {"max(heat[r][c] - 1, 0)": "heat[r][c] - 1"})
