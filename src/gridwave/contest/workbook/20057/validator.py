from gridwave.contest.workbook.validation import Lines, require

with Lines() as lines:
    (n,) = lines.numbers(N=(3, 499))
    sand = lines.grid(n, n, 0, 1000)
require(n % 2 == 1, "N is odd")
require(sand[n // 2][n // 2] == 0, "the centre has no sand")
