"""A winding way is dug by depth-first search, and other cells are opened at random."""

from gridwave.contest.workbook.generation import Draw, write

draw = Draw()
n, m = draw.size(2, 12, 100), draw.size(2, 12, 100)
dug = {(0, 0)}
way = [(0, 0)]


def around(r: int, c: int) -> list[tuple[int, int]]:
    return [(y, x) for y, x in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)) if 0 <= y < n and 0 <= x < m]


while way:
    if fresh := [cell for cell in around(*way[-1]) if cell not in dug and len(dug & {*around(*cell)}) == 1]:
        way.append(draw.choice(fresh))
        dug.add(way[-1])
    else:
        way.pop()
r, c = n - 1, m - 1
while (r, c) not in dug:
    dug.add((r, c))
    r, c = (r - 1, c) if r else (r, c - 1)
share = draw.choice([0, 0, 0.1, 0.3, 0.9])
write([n, m], *(["".join("01"[(r, c) in dug or draw.random() < share] for c in range(m))] for r in range(n)))
