"""The diagonal neighbours wrap round the edges, as only the clouds should."""

from gridwave.contest.workbook.reference import run_changed

run_changed(21610, {"nr, nc = r + dr, c + dc": "nr, nc = (r + dr) % n, (c + dc) % n"})
