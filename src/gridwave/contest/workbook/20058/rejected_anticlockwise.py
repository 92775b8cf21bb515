"""The blocks turn the other way."""

from gridwave.contest.workbook.reference import run_changed

run_changed(20058, {"turned[top + c][left + side - 1 - r]": "turned[top + side - 1 - c][left + r]"})
