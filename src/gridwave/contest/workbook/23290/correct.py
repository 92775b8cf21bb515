"""23290, the wizard shark's copies.

In each practice on a grid of 4 x 4 the fish swim, and the shark makes the three moves that eat the most.
Eaten fish leave a smell for the next two practices. Last, a copy of each fish appears as it was before it
swam. Print how many fish there are after S practices.

Input: M S, then M fish (row, column, direction from 1 to 8), then the shark's row and column.
"""

import os
from collections import Counter
from collections.abc import Iterator
from itertools import product

# Directions 1 to 8 go clockwise from the left.
DIRECTIONS = [(0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1)]
SHARK_MOVES = [(-1, 0), (0, -1), (1, 0), (0, 1)]  # in the order that breaks ties
GRID = {(r, c) for r in range(1, 5) for c in range(1, 5)}

Cell = tuple[int, int]
Fish = Counter[tuple[Cell, int]]  # how many there are with each cell and direction


def swim(cell: Cell, direction: int, free: set[Cell]) -> tuple[Cell, int]:
    """A fish turns anticlockwise until it faces a free cell. If there is none, it stays as it is."""
    for turns in range(8):
        turned = (direction - turns) % 8
        dr, dc = DIRECTIONS[turned]
        if (ahead := (cell[0] + dr, cell[1] + dc)) in free:
            return ahead, turned
    return cell, direction


def by_cell(fish: Fish) -> Counter[Cell]:
    counts: Counter[Cell] = Counter()
    for (cell, _), count in fish.items():
        counts[cell] += count
    return counts


def hunt(shark: Cell, counts: Counter[Cell]) -> list[Cell]:
    """The three cells of the shark's way. It may enter a cell twice, but eats there only once."""
    ways = []
    for moves in product(SHARK_MOVES, repeat=3):
        way = [shark]
        for dr, dc in moves:
            way.append((way[-1][0] + dr, way[-1][1] + dc))
        if GRID.issuperset(way):
            ways.append(way[1:])
    return max(ways, key=lambda way: sum(counts[cell] for cell in set(way)))  # the first of the best


def practise(lines: list[list[int]], shark: Cell, times: int) -> Iterator[int]:
    """The number of fish after each practice."""
    fish = Counter(((r, c), direction - 1) for r, c, direction in lines)
    smells: list[set[Cell]] = [set(), set()]  # from the last two practices
    show(0, fish, shark, smells)
    for step in range(1, times + 1):
        free = GRID.difference([shark], *smells)
        moved: Fish = Counter()
        for (cell, direction), count in fish.items():
            moved[swim(cell, direction, free)] += count
        counts = by_cell(moved)
        way = hunt(shark, counts)
        shark = way[-1]
        smells = [*smells[1:], {cell for cell in way if counts[cell]}]
        fish += Counter({(cell, d): count for (cell, d), count in moved.items() if cell not in way})
        show(step, fish, shark, smells)
        yield fish.total()


def show(step: int, fish: Fish, shark: Cell, smells: list[set[Cell]]) -> None:
    if os.environ.get("GRIDWAVE_STEPS"):
        print("step", step)
        counts = by_cell(fish)
        for r in range(1, 5):
            print(*(counts[r, c] for c in range(1, 5)))
        print("shark:", *shark)
        print("smell:")
        for r in range(1, 5):
            print(*(int(any((r, c) in cells for cells in smells)) for c in range(1, 5)))


def main() -> None:
    m, s = map(int, input().split())
    lines = [list(map(int, input().split())) for _ in range(m)]
    r, c = map(int, input().split())
    print(list(practise(lines, (r, c), s))[-1])


if __name__ == "__main__":
    main()
