"""The two nearest lines are cleared before the full ones are scored."""

from gridwave.contest.workbook.reference import run_changed

run_changed(20061, {"    full = [": "    while any(board[1]): remove(board, DEPTH - 1)\n    full = ["})
