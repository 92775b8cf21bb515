"""A camera cannot see past another."""

from gridwave.contest.workbook.reference import run_changed

run_changed(15683, {"office[r][c] != WALL": "office[r][c] == 0"})
