"""Pairs lie mirrored about the one marble that the first blizzard hits, and explode in 588 rounds."""

from gridwave.contest.workbook.generation import write
from gridwave.contest.workbook.reference import reference

cells = reference(21611).spiral(49)
middle = cells.index((24, 24 - 18))
board = {cell: 3 if i == middle else (abs(i - middle) + 1) // 2 % 2 + 1 for i, cell in enumerate(cells)}
write([49, 100], *([board.get((r, c), 0) for c in range(49)] for r in range(49)))
write([3, 18], *([i % 4 + 1, 24] for i in range(99)))
