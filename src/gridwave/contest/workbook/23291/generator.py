"""Some rows are tidy from the start. Those of 4, 12, 16 and 20 bowls roll up with none left over."""

from gridwave.contest.workbook.generation import Draw, write

draw = Draw()
n = 4 * draw.size(1, 6, 25)
most = draw.choice([5, 20, 100, 1000, 10_000, 10_000])
write([n, draw.randint(0, 10)], *draw.grid(1, n, range(1, most + 1)))
