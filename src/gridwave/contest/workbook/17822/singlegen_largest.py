"""The first order erases 2,500 equal numbers, which is too deep for Python's default recursion."""

from gridwave.contest.workbook.generation import write

write([50, 50, 50], *[[1000] * 50] * 50, *[[2, 0, 49]] * 50)
