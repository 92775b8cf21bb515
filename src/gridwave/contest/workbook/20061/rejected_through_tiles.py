"""A block takes the lowest place where it fits, even under other tiles."""

from gridwave.contest.workbook.reference import run_changed

run_changed(20061, {"depth = 0": "depth = max(one for one in range(DEPTH) if fits(board, block, one))"})
