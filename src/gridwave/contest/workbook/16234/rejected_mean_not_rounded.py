"""The mean keeps its fraction."""

from gridwave.contest.workbook.reference import run_changed

run_changed(16234, {"// len(union)": "/ len(union)"})
