"""Eight cameras with four turns each, and no two in one row or column."""

from gridwave.contest.workbook.generation import write

write([8, 8], *([(1, 3, 1, 4)[r % 4] if c == (3 * r + 2) % 8 else 0 for c in range(8)] for r in range(8)))
