"""Most random games never end, so up to ten are drawn in search of one that does."""

from gridwave.contest.workbook.generation import Draw, write
from gridwave.contest.workbook.reference import reference

draw, rules = Draw(), reference(17837)
n, k = draw.size(4, 6, 12), max(draw.size(4, 10, 10), draw.randint(4, 8))
for _ in range(draw.choice([1, 10])):
    colours = draw.grid(n, n, [0, 1, 2], [2, draw.choice([0, 2, 2, 4]), draw.choice([0, 0.3, 0.6, 1])])
    pieces = [[place // n + 1, place % n + 1, draw.randint(1, 4)] for place in draw.sample(range(n * n), k)]
    if rules.play(rules.Game(colours, pieces)) > 0:
        break
write([n, k], *colours, *pieces)
