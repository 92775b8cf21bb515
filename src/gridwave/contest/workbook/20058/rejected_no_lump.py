"""The largest lump starts at 1, though all the ice may be gone."""

from gridwave.contest.workbook.reference import run_changed

run_changed(20058, {"largest = 0": "largest = 1"})
