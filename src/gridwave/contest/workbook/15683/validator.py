from gridwave.contest.workbook.validation import Lines, require

with Lines() as lines:
    n, m = lines.numbers(N=(1, 8), M=(1, 8))
    office = lines.grid(n, m, 0, 6)
require(sum(1 <= cell <= 5 for row in office for cell in row) <= 8, "there are at most 8 cameras")
