"""Crowded maps bring ties and shared cells. Some tanks hold just enough, or one less."""

from bisect import bisect

from gridwave.contest.workbook.generation import Draw, write
from gridwave.contest.workbook.reference import reference

draw = Draw()
n = draw.size(2, 8, 20)
free = [(r, c) for r in range(n) for c in range(n)]
free = draw.sample(free, max(2, round(n * n * draw.choice([1, 0.9, 0.8, 0.7, 0.6]))))
city = [[int((r, c) not in free) for c in range(n)] for r in range(n)]
taxi = draw.choice(free)
starts = draw.sample(free, min(draw.size(1, 14, 40), len(free)))
goals = {start: draw.choice([cell for cell in free if cell != start]) for start in starts}
fuel = draw.choice([draw.randint(1, 500_000), 500_000])
if draw.random() < 0.5:
    least = bisect(range(8 * n), -1, key=lambda tank: reference(19238).drive(city, taxi, dict(goals), tank))
    fuel = max(1, least - draw.choice([0, 0, 1]))
rides = [[*start, *goal] for start, goal in goals.items()]
write([n, len(rides), fuel], *city, *([index + 1 for index in line] for line in [list(taxi), *rides]))
