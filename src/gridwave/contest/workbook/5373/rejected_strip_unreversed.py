"""A strip that goes over to the back keeps its order, though the back is upside down there."""

from gridwave.contest.workbook.reference import run_changed

run_changed(5373, {"D6 B8 B5 B2": "D6 B2 B5 B8"})
