from gridwave.contest.workbook.reference import reference
from gridwave.contest.workbook.validation import Lines, require

with Lines() as lines:
    m, s = lines.numbers(M=(1, 10), S=(1, 100))
    fish = [lines.numbers(fx=(1, 4), fy=(1, 4), d=(1, 8)) for _ in range(m)]
    r, c = lines.numbers(sx=(1, 4), sy=(1, 4))
require(max(reference(23290).practise(fish, (r, c), s)) <= 10**6, "there are never more than 1,000,000 fish")
