from gridwave.contest.workbook.validation import Lines, require

with Lines() as lines:
    n, k = lines.numbers(N=(4, 12), K=(4, 10))
    lines.grid(n, n, 0, 2)
    pieces = [lines.numbers(row=(1, n), column=(1, n), direction=(1, 4)) for _ in range(k)]
require(len({(r, c) for r, c, _ in pieces}) == k, "no two pieces start on one cell")
