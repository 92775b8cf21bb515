"""23289, the heaters.

In each round every heater blows, neighbours even out their heat, and the outermost cells cool by 1.
Print the first round after which all watched cells have at least K, or 101 if 100 are not enough.

Input: R C K, then R rows (1 to 4 are heaters, 5 is a watched cell), then W, and W walls: x y t.
A wall is above the cell (x, y) if t is 0, and to its right if t is 1.
"""

import os
from collections.abc import Iterator

DIRECTIONS = {1: (0, 1), 2: (0, -1), 3: (-1, 0), 4: (1, 0)}
WATCHED = 5

Cell = tuple[int, int]
Passages = set[tuple[Cell, Cell]]  # the pairs of neighbours with no wall between them, in both orders
Grid = list[list[int]]


def passages_of(rows: int, columns: int, walls: Grid) -> Passages:
    pairs = {((r, c), (r - 1, c)) for r in range(1, rows) for c in range(columns)}
    pairs |= {((r, c), (r, c + 1)) for r in range(rows) for c in range(columns - 1)}
    pairs -= {((x - 1, y - 1), (x - 2, y - 1) if t == 0 else (x - 1, y)) for x, y, t in walls}
    return pairs | {(b, a) for a, b in pairs}


def wind(heater: Cell, dr: int, dc: int, passages: Passages) -> Iterator[tuple[Cell, int]]:
    """The cells that a heater warms, and by how much. Wind goes ahead, or to the side and then ahead."""
    front = {(heater[0] + dr, heater[1] + dc)}
    for warmth in range(5, 0, -1):
        yield from ((cell, warmth) for cell in front)
        sides = [((r, c), (r + side * dc, c + side * dr)) for r, c in front for side in (-1, 1)]
        starts = front | {side for cell, side in sides if (cell, side) in passages}
        front = {(r + dr, c + dc) for r, c in starts if ((r, c), (r + dr, c + dc)) in passages}


def even_out(heat: Grid, passages: Passages) -> Grid:
    """A quarter of each difference flows to the colder cell, everywhere at once."""
    after = [row[:] for row in heat]
    for (r, c), (nr, nc) in passages:
        flow = (heat[r][c] - heat[nr][nc]) // 4
        if flow > 0:
            after[r][c] -= flow
            after[nr][nc] += flow
    return after


def rounds(room: Grid, walls: Grid) -> Iterator[Grid]:
    """The heat at the start, and after each of 100 rounds."""
    rows, columns = len(room), len(room[0])
    passages = passages_of(rows, columns, walls)
    cells = [(r, c) for r in range(rows) for c in range(columns)]
    outermost = [(r, c) for r, c in cells if r in (0, rows - 1) or c in (0, columns - 1)]
    gain = [[0] * columns for _ in range(rows)]  # the same in every round
    for r, c in cells:
        if room[r][c] in DIRECTIONS:
            for (nr, nc), warmth in wind((r, c), *DIRECTIONS[room[r][c]], passages):
                gain[nr][nc] += warmth
    heat = [[0] * columns for _ in range(rows)]
    yield heat
    for _ in range(100):
        heat = [[heat[r][c] + gain[r][c] for c in range(columns)] for r in range(rows)]
        heat = even_out(heat, passages)
        for r, c in outermost:
            heat[r][c] = max(heat[r][c] - 1, 0)
        yield heat


def show(step: int, heat: Grid) -> None:
    if os.environ.get("GRIDWAVE_STEPS"):
        print("step", step)
        for row in heat:
            print(*row)


def main() -> None:
    rows, columns, k = map(int, input().split())
    room = [list(map(int, input().split())) for _ in range(rows)]
    walls = [list(map(int, input().split())) for _ in range(int(input()))]
    watched = [(r, c) for r in range(rows) for c in range(columns) if room[r][c] == WATCHED]
    for step, heat in enumerate(rounds(room, walls)):
        show(step, heat)
        if all(heat[r][c] >= k for r, c in watched):
            print(step)
            return
    print(101)


if __name__ == "__main__":
    main()
