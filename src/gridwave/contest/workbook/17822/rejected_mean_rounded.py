"""The mean is rounded down, so a number just below it does not grow."""

from gridwave.contest.workbook.reference import run_changed

run_changed(17822, {"sum(left) / len(left)": "sum(left) // len(left)"})
