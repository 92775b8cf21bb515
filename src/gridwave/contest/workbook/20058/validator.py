from gridwave.contest.workbook.validation import Lines

with Lines() as lines:
    n, q = lines.numbers(N=(2, 6), Q=(1, 1000))
    lines.grid(2**n, 2**n, 0, 100)
    lines.grid(1, q, 0, n, "L")
