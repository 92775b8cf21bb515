from gridwave.contest.workbook.validation import Lines

with Lines() as lines:
    n, m, t = lines.numbers(N=(2, 50), M=(2, 50), T=(1, 50))
    lines.grid(n, m, 1, 1000)
    for _ in range(t):
        lines.numbers(x=(2, n), d=(0, 1), k=(1, m - 1))
