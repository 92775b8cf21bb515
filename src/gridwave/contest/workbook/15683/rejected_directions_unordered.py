"""The directions are listed as up, down, left, right, so the next in the list is not a quarter turn away."""

from gridwave.contest.workbook.reference import run_changed

run_changed(15683, {"(0, 1), (1, 0), (0, -1), (-1, 0)": "(-1, 0), (1, 0), (0, -1), (0, 1)"})
