"""Only the cells that the search moves to are tested, so a passenger on the taxi's own cell is missed."""

from gridwave.contest.workbook.reference import run_changed

run_changed(19238, {"moves.get(cell, UNREACHED)": "moves.get(cell) or UNREACHED"})
