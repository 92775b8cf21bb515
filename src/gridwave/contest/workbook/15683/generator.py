"""Most offices are large, since cameras see all of a small one however they are turned."""

from gridwave.contest.workbook.generation import Draw, write

draw = Draw()
n, m = (max(draw.size(1, 8, 8) for _ in range(2)) for _ in range(2))
office = draw.grid(n, m, [0, 6], [1, draw.choice([0, 0.1, 0.3, 1])])
for place in draw.sample(range(n * m), min(draw.size(0, 7, 8), n * m)):
    office[place // m][place % m] = draw.choice([1, 1, 1, 2, 2, 3, 3, 4, 5])
write([n, m], *office)
