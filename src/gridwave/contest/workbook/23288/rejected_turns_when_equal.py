"""The die also turns when its bottom equals the cell's number."""

from gridwave.contest.workbook.reference import run_changed

run_changed(23288, {"elif die[0] < board[r][c]:": "else:"})
