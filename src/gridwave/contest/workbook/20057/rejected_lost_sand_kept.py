"""A share that leaves the grid is not taken off the rest."""

from gridwave.contest.workbook.reference import run_changed

run_changed(20057, {"c + dc, rest)": "c + dc, rest + lost)"})
