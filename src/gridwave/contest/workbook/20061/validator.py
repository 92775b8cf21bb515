from gridwave.contest.workbook.validation import Lines, require

with Lines() as lines:
    (n,) = lines.numbers(N=(1, 10_000))
    for _ in range(n):
        kind, x, y = lines.numbers(t=(1, 3), x=(0, 3), y=(0, 3))
        require(x + (kind == 3) < 4 and y + (kind == 2) < 4, "each block lies within the red board")
