from gridwave.contest.workbook.validation import Lines

with Lines() as lines:
    n, m, _k = lines.numbers(N=(2, 20), M=(2, 20), K=(1, 1000))
    lines.grid(n, m, 1, 9)
