"""The fish turn clockwise, as the directions are numbered."""

from gridwave.contest.workbook.reference import run_changed

run_changed(23290, {"direction - turns": "direction + turns"})
