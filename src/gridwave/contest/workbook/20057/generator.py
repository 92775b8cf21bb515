from gridwave.contest.workbook.generation import Draw, write

draw = Draw()
n = 2 * draw.size(1, 3, 25) + 1
sand = draw.grid(n, n, [*range(draw.choice([10, 100, 1000]) + 1), *[0] * draw.choice([0, 0, 300])])
sand[n // 2][n // 2] = 0
write([n], *sand)
