"""Baskets that are nearly dry are the ones in which the order of the rules matters."""

from gridwave.contest.workbook.generation import Draw, write

draw = Draw()
n, m = draw.size(2, 6, 50), draw.size(1, 8, 100)
water = draw.grid(n, n, range(draw.choice([0, 1, 2, 4, 100]) + 1))
farthest = draw.choice([n, 50])
write([n, m], *water, *([draw.randint(1, 8), draw.randint(1, farthest)] for _ in range(m)))
