"""A cell with no ice goes on melting."""

from gridwave.contest.workbook.reference import run_changed

run_changed(20058, {"if amount > 0 and icy": "if icy"})
