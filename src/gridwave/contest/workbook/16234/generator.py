"""With a low L, unions keep forming for days."""

from gridwave.contest.workbook.generation import Draw, write

draw = Draw()
n, most = draw.size(1, 8, 50), draw.choice([5, 10, 30, 100, 100])
low = draw.randint(1, draw.choice([most // 5, most // 5, most]))
high = min(100, low + draw.randint(0, most // 2))
write([n, low, high], *draw.grid(n, n, range(most + 1)))
