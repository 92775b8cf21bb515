"""The program gives up before turn 1,000."""

from gridwave.contest.workbook.reference import run_changed

run_changed(17837, {"range(1, 1001)": "range(1, 1000)"})
