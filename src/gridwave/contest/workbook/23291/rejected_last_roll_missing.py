"""The rolling stops when the bowls on the floor are just enough."""

from gridwave.contest.workbook.reference import run_changed

run_changed(23291, {"<= len(floor)": "< len(floor)"})
