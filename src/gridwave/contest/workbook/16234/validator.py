from gridwave.contest.workbook.reference import reference
from gridwave.contest.workbook.validation import Lines, require

with Lines() as lines:
    n, low, high = lines.numbers(N=(1, 50), L=(1, 100), R=(1, 100))
    people = lines.grid(n, n, 0, 100)
require(low <= high, "L is at most R")
require(reference(16234).count_days(people, low, high) <= 2000, "people move on at most 2,000 days")
