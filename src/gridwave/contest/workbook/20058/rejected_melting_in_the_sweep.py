"""A cell that has just melted away no longer counts for the cells after it."""

from gridwave.contest.workbook.reference import run_changed

run_changed(20058, {"row[c - 1] -= 1": "row[c - 1] -= 1; icy[r][c] = amount > 1"})
