"""A passenger on every cell, each bound for the opposite one."""

from gridwave.contest.workbook.generation import write

rides = [[r, c, 21 - r, 21 - c] for r in range(1, 21) for c in range(1, 21)]
write([20, 400, 500_000], *[[0] * 20] * 20, [1, 1], *rides)
