"""The fish of a cell that the shark enters twice are counted twice."""

from gridwave.contest.workbook.reference import run_changed

run_changed(23290, {"in set(way)": "in way"})
