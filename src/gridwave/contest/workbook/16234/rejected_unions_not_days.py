"""Each union is counted, though several may form on one day."""

from gridwave.contest.workbook.reference import run_changed

run_changed(16234, {"days += 1": "days += len(unions)"})
