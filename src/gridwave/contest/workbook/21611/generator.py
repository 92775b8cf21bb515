"""The marbles mostly lie mirrored about those that the first blizzard hits, to explode in chains."""

from gridwave.contest.workbook.generation import Draw, write
from gridwave.contest.workbook.reference import reference

draw, rules = Draw(), reference(21611)
n, m = 2 * draw.size(1, 4, 24) + 1, draw.size(1, 12, 100)
cells = rules.spiral(n)
blizzards = [[draw.randint(1, 4), max(draw.choices(range(1, n // 2 + 1), k=2))] for _ in range(m)]
dr, dc = rules.DIRECTIONS[blizzards[0][0]]
hits = [cells.index((n // 2 + dr * i, n // 2 + dc * i)) for i in range(1, blizzards[0][1] + 1)]
count = draw.choices([len(cells), hits[-1] + draw.randint(2, 6), draw.randint(0, 2)], [4, 5, 1])[0]
marbles: list[int] = []
for i in range(count):
    mirrored = 2 * max((hit for hit in hits if hit < i), default=-1) - i
    marble = draw.choice([1, 2, 3, *marbles[-1:] * 3])
    if mirrored >= 0 and draw.random() < 0.9:
        marble = marbles[mirrored]
    if marbles[-3:] == [marble] * 3 or (i in hits and marbles[-1:] == [marble]):
        marble = marble % 3 + 1
    marbles.append(marble)
board = dict(zip(cells, marbles, strict=False))
write([n, m], *([board.get((r, c), 0) for c in range(n)] for r in range(n)), *blizzards)
