"""19238, the taxi.

The taxi fetches the nearest passenger (of several, the topmost and then the leftmost), and drives to that
passenger's goal. A move burns 1 fuel, and an arrival earns twice what the ride itself burnt. It may arrive
with an empty tank. Print the fuel at the end, or -1 if some passenger cannot be delivered.

Input: N M fuel, then N rows (1 is a wall), the taxi's row and column, and M passengers: start and goal.
"""

import os
from collections import deque

DIRECTIONS = [(-1, 0), (0, -1), (0, 1), (1, 0)]
UNREACHED = 10**9  # more than any tank holds

Cell = tuple[int, int]


def distances(city: list[list[int]], start: Cell) -> dict[Cell, int]:
    """Breadth-first search: the moves to each cell that can be reached."""
    n = len(city)
    moves = {start: 0}
    queue = deque([start])
    while queue:
        r, c = queue.popleft()
        for dr, dc in DIRECTIONS:
            nr, nc = r + dr, c + dc
            if 0 <= nr < n and 0 <= nc < n and city[nr][nc] == 0 and (nr, nc) not in moves:
                moves[nr, nc] = moves[r, c] + 1
                queue.append((nr, nc))
    return moves


def drive(city: list[list[int]], taxi: Cell, goals: dict[Cell, Cell], fuel: int) -> int:
    """`goals` gives the goal of each waiting passenger, by the cell where they wait."""
    show(0, city, taxi, goals, fuel)
    for step in range(1, len(goals) + 1):
        moves = distances(city, taxi)
        approach, start = min((moves.get(cell, UNREACHED), cell) for cell in goals)
        taxi = goals.pop(start)
        ride = distances(city, start).get(taxi, UNREACHED)
        if approach + ride > fuel:
            return -1
        fuel += 2 * ride - (approach + ride)
        show(step, city, taxi, goals, fuel)
    return fuel


def show(step: int, city: list[list[int]], taxi: Cell, goals: dict[Cell, Cell], fuel: int) -> None:
    """A step is one delivery. T is the taxi, P a waiting passenger, and # a wall."""
    if os.environ.get("GRIDWAVE_STEPS"):
        print("step", step)
        for r, row in enumerate(city):
            marks = ("T" * ((r, c) == taxi) + "P" * ((r, c) in goals) for c in range(len(row)))
            print(*(mark or "0#"[row[c]] for c, mark in enumerate(marks)))
        print("fuel:", fuel)


def main() -> None:
    n, m, fuel = map(int, input().split())
    city = [list(map(int, input().split())) for _ in range(n)]
    row, column = map(int, input().split())
    goals = {}
    for _ in range(m):
        r, c, goal_r, goal_c = map(int, input().split())
        goals[r - 1, c - 1] = goal_r - 1, goal_c - 1
    print(drive(city, (row - 1, column - 1), goals, fuel))


if __name__ == "__main__":
    main()
