"""Full baskets, so that about half of the sky is cloud at every order."""

from gridwave.contest.workbook.generation import Draw, write

draw = Draw()
write([50, 100], *draw.grid(50, 50, [99, 100]), *([draw.randint(1, 8), 50 - i % 3] for i in range(100)))
