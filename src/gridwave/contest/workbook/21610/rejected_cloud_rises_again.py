"""A cloud rises from a basket on which it has just rained."""

from gridwave.contest.workbook.reference import run_changed

run_changed(21610, {" and (r, c) not in rained": ""})
