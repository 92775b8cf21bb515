from gridwave.contest.workbook.validation import Lines, require

with Lines() as lines:
    n, _k = lines.numbers(N=(4, 100), K=(0, 10))
    lines.grid(1, n, 1, 10_000, "a bowl")
require(n % 4 == 0, "N is a multiple of 4")
