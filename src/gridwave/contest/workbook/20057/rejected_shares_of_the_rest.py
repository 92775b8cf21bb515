"""Each share is taken from what the earlier shares have left."""

from gridwave.contest.workbook.reference import run_changed

run_changed(20057, {"whole * percent": "rest * percent"})
