"""Thin ice breaks into lumps, or melts away."""

from gridwave.contest.workbook.generation import Draw, write

draw = Draw()
n, q = draw.size(2, 3, 6), draw.size(1, 6, 40)
amounts = range(draw.choice([0, 0, 1]), draw.choice([1, 3, 6, 10, 100]) + 1)
write([n, q], *draw.grid(2**n, 2**n, amounts), draw.choices(range(n + 1), k=q))
