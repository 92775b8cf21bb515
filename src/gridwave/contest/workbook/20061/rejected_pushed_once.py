"""Only one line vanishes when both of the nearest hold tiles."""

from gridwave.contest.workbook.reference import run_changed

run_changed(20061, {"while any(board[1]):": "if any(board[1]):"})
