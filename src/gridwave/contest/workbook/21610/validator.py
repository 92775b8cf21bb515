from gridwave.contest.workbook.validation import Lines

with Lines() as lines:
    n, m = lines.numbers(N=(2, 50), M=(1, 100))
    lines.grid(n, n, 0, 100)
    for _ in range(m):
        lines.numbers(d=(1, 8), s=(1, 50))
