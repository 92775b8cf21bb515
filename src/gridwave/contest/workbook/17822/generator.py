"""With few different numbers all get erased, and with many the mean is taken often."""

from gridwave.contest.workbook.generation import Draw, write

draw = Draw()
n, m, t = draw.size(2, 6, 50), draw.size(2, 6, 50), draw.size(1, 8, 50)
write([n, m, t], *draw.grid(n, m, range(1, draw.choice([2, 4, 6, 10, 30, 1000]) + 1)))
for _ in range(t):
    write([draw.randint(2, draw.choice([2, n])), draw.randint(0, 1), draw.randint(1, m - 1)])
