"""Only one full line vanishes, though a domino may fill two."""

from gridwave.contest.workbook.reference import run_changed

run_changed(20061, {"if all(board[line])]": "if all(board[line])][-1:]"})
