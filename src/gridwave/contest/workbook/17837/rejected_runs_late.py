"""The program plays turn 1,001 too."""

from gridwave.contest.workbook.reference import run_changed

run_changed(17837, {"range(1, 1001)": "range(1, 1002)"})
