"""The rows and the columns of the edge cool in separate loops, and both have the corners."""

from gridwave.contest.workbook.reference import run_changed

run_changed(23289, {" or c in (0, columns - 1)]": "] + [(r, c) for r, c in cells if c in (0, columns - 1)]"})
