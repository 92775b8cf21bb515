"""K is what the coldest watched cell has in some round, or 1 more, so that an error of one degree shows."""

from gridwave.contest.workbook.generation import Draw, write
from gridwave.contest.workbook.reference import reference

draw, rules = Draw(), reference(23289)
rows, columns = draw.size(2, 7, 20), draw.size(2, 7, 20)
cells = [(r, c) for r in range(rows) for c in range(columns)]
walls = [[r + 1, c + 1, t] for r, c in cells for t in (0, 1) if (c + 1 < columns if t else r > 0)]
walls = draw.sample(walls, int(draw.choice([0, 0.1, 0.3, 0.5, 1]) * (len(cells) - 1)))
passages = rules.passages_of(rows, columns, walls)
heaters = [
    (r, c, kind)
    for r, c in cells
    for kind, (dr, dc) in rules.DIRECTIONS.items()
    if ((r, c), (r + dr, c + dc)) in passages
]
room = [[0] * columns for _ in range(rows)]
for r, c, kind in draw.sample(heaters, draw.randint(1, max(1, len(cells) // 4))):
    room[r][c] = kind
heats = list(rules.rounds(room, walls))
empty = [(r, c) for r, c in cells if not room[r][c]]
watched = draw.choices(empty, [heats[-1][r][c] + 1 for r, c in empty], k=draw.randint(1, 3))
for r, c in watched:
    room[r][c] = 5
coldest = [min(heat[r][c] for r, c in watched) for heat in heats]
k = coldest[
    draw.choice([draw.randint(1, 10), draw.randint(1, 30), draw.randint(1, 100), 100])
] + draw.randint(0, 1)
write([rows, columns, min(max(k, 1), 1000)], *room, [len(walls)], *walls)
