"""A basket counts its neighbours before all the clouds have rained."""

from gridwave.contest.workbook.reference import run_changed

run_changed(21610, {"+= 1\n    for r, c in clouds:\n": "+= 1\n"})
