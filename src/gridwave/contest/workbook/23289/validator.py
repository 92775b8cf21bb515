from gridwave.contest.workbook.reference import reference
from gridwave.contest.workbook.validation import Lines, require

with Lines() as lines:
    rows, columns, _k = lines.numbers(R=(2, 20), C=(2, 20), K=(1, 1000))
    room = lines.grid(rows, columns, 0, 5)
    (count,) = lines.numbers(W=(0, rows * columns))
    walls = [lines.numbers(x=(1, rows), y=(1, columns), t=(0, 1)) for _ in range(count)]
require(all(y < columns if t else x > 1 for x, y, t in walls), "each wall is between two cells")
require(len(set(map(tuple, walls))) == count, "no wall is given twice")
rules = reference(23289)
passages = rules.passages_of(rows, columns, walls)
kinds = {(r, c): room[r][c] for r in range(rows) for c in range(columns)}
heaters = {cell: rules.DIRECTIONS[kind] for cell, kind in kinds.items() if 1 <= kind <= 4}
require(heaters and 5 in kinds.values(), "there is a heater and a watched cell")
require(
    all(((r, c), (r + dr, c + dc)) in passages for (r, c), (dr, dc) in heaters.items()),
    "no heater faces a wall or the edge",
)
