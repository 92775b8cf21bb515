"""A wall is skipped, where it should end the line of sight."""

from gridwave.contest.workbook.reference import run_changed

run_changed(15683, {" and office[r][c] != WALL": ""})
