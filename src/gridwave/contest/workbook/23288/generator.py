"""Few different numbers make large areas."""

from gridwave.contest.workbook.generation import Draw, write

draw = Draw()
n, m, k = draw.size(2, 6, 20), draw.size(2, 6, 20), draw.size(1, 30, 1000)
write([n, m, k], *draw.grid(n, m, draw.sample(range(1, 10), draw.choice([2, 3, 4, 9]))))
