"""16234, the moving population.

Each day, the border between two countries opens if their populations differ by L to R. Countries that open
borders join form a union, and each gets the union's mean, rounded down. Print on how many days people move.

Input: N L R, then N rows of populations.
"""

import os

DIRECTIONS = [(-1, 0), (1, 0), (0, -1), (0, 1)]

Cell = tuple[int, int]


def union_of(people: list[list[int]], start: Cell, low: int, high: int, taken: set[Cell]) -> list[Cell]:
    """Breadth-first search over the open borders. The list is its own queue."""
    n = len(people)
    union = [start]
    taken.add(start)
    for r, c in union:
        for dr, dc in DIRECTIONS:
            nr, nc = r + dr, c + dc
            if not (0 <= nr < n and 0 <= nc < n) or (nr, nc) in taken:
                continue
            if low <= abs(people[r][c] - people[nr][nc]) <= high:
                taken.add((nr, nc))
                union.append((nr, nc))
    return union


def count_days(people: list[list[int]], low: int, high: int) -> int:
    # A border can open only beside a country whose people moved the day before, so only those are tried.
    moved = [(r, c) for r in range(len(people)) for c in range(len(people))]
    days = 0
    while True:
        show(days, people)
        taken: set[Cell] = set()
        unions = [union_of(people, start, low, high, taken) for start in moved if start not in taken]
        unions = [union for union in unions if len(union) > 1]
        if not unions:
            return days
        for union in unions:
            mean = sum(people[r][c] for r, c in union) // len(union)
            for r, c in union:
                people[r][c] = mean
        moved = [cell for union in unions for cell in union]
        days += 1


def show(step: int, people: list[list[int]]) -> None:
    if os.environ.get("GRIDWAVE_STEPS"):
        print("step", step)
        for row in people:
            print(*row)


def main() -> None:
    n, low, high = map(int, input().split())
    people = [list(map(int, input().split())) for _ in range(n)]
    print(count_days(people, low, high))


if __name__ == "__main__":
    main()
