"""As much sand as there can be."""

from gridwave.contest.workbook.generation import write

write([499], *([0 if r == c == 249 else 1000 for c in range(499)] for r in range(499)))
