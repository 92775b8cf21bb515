"""Arriving with an empty tank counts as a failure."""

from gridwave.contest.workbook.reference import run_changed

run_changed(19238, {"ride > fuel": "ride >= fuel"})
