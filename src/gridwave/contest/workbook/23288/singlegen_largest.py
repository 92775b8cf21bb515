"""One area covers the board."""

from gridwave.contest.workbook.generation import write

write([20, 20, 1000], *[[9] * 20] * 20)
