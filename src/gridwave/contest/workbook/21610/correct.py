"""21610, the wizard shark's rain.

Four clouds start in the bottom left corner of a grid of baskets. At each order they move, wrapping round
the edges, and rain. Then new clouds rise from the other baskets. Print the water that is left.

Input: N M, then N rows of water, then M orders: a direction from 1 to 8, and a distance.
"""

import os

# Directions 1 to 8 go clockwise from the left.
DIRECTIONS = [(0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1)]
DIAGONALS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]

Cells = set[tuple[int, int]]


def rain(water: list[list[int]], clouds: Cells) -> None:
    """Each basket under a cloud gains 1, and then 1 more for each diagonal neighbour that holds water."""
    n = len(water)
    for r, c in clouds:
        water[r][c] += 1
    for r, c in clouds:
        for dr, dc in DIAGONALS:
            nr, nc = r + dr, c + dc
            if 0 <= nr < n and 0 <= nc < n and water[nr][nc] > 0:
                water[r][c] += 1


def evaporate(water: list[list[int]], rained: Cells) -> Cells:
    """Each basket that had no rain turns 2 of its water into a cloud, if it has that much."""
    clouds = set()
    for r, row in enumerate(water):
        for c, amount in enumerate(row):
            if amount >= 2 and (r, c) not in rained:
                row[c] -= 2
                clouds.add((r, c))
    return clouds


def show(step: int, water: list[list[int]], clouds: Cells) -> None:
    if os.environ.get("GRIDWAVE_STEPS"):
        print("step", step)
        for row in water:
            print(*row)
        print("clouds:")
        for r in range(len(water)):
            print(*(int((r, c) in clouds) for c in range(len(water))))


def main() -> None:
    n, m = map(int, input().split())
    water = [list(map(int, input().split())) for _ in range(n)]
    clouds = {(n - 2, 0), (n - 2, 1), (n - 1, 0), (n - 1, 1)}
    show(0, water, clouds)
    for step in range(1, m + 1):
        direction, distance = map(int, input().split())
        dr, dc = DIRECTIONS[direction - 1]
        clouds = {((r + dr * distance) % n, (c + dc * distance) % n) for r, c in clouds}
        rain(water, clouds)
        clouds = evaporate(water, clouds)
        show(step, water, clouds)
    print(sum(map(sum, water)))


if __name__ == "__main__":
    main()
