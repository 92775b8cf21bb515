"""The program gives up before round 100 is tested."""

from gridwave.contest.workbook.reference import run_changed

run_changed(23289, {"range(100)": "range(99)"})
