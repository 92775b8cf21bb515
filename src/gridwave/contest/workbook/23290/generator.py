"""The practices stop before there are more than a million fish."""

from itertools import takewhile

from gridwave.contest.workbook.generation import Draw, write
from gridwave.contest.workbook.reference import reference

draw = Draw()
fish = [[draw.randint(1, 4), draw.randint(1, 4), draw.randint(1, 8)] for _ in range(draw.size(1, 10, 10))]
shark = draw.randint(1, 4), draw.randint(1, 4)
totals = reference(23290).practise(fish, shark, draw.size(1, 12, 100))
write([len(fish), len(list(takewhile(lambda total: total <= 10**6, totals)))], *fish, shark)
