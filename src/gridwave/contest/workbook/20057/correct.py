"""20057, the wizard shark's tornado.

A tornado spirals from the centre to the top left: left, down, right, up. It scatters the sand of each cell y
that it enters. Coming from x, it sends these percentages, rounded down, and the rest to a:

     .  .  2  .  .
     . 10  7  1  .
     5  a  y  x  .
     . 10  7  1  .
     .  .  2  .  .

Print how much sand leaves the grid.

Input: an odd N, then N rows of sand.
"""

import os
from collections.abc import Iterator

# Each share is so many cells ahead of y, so many to its side, and a percentage.
SHARES = [(2, 0, 5), (1, 1, 10), (1, -1, 10), (0, 1, 7), (0, -1, 7), (0, 2, 2), (0, -2, 2)]
SHARES += [(-1, 1, 1), (-1, -1, 1)]


def spiral(n: int) -> Iterator[tuple[int, int, int, int]]:
    """Each cell that the tornado enters, with its direction. The legs are 1, 1, 2, 2, 3, 3, ... long."""
    r = c = n // 2
    dr, dc = 0, -1
    for leg in range(2 * n - 1):
        for _ in range(min(leg // 2 + 1, n - 1)):
            r, c = r + dr, c + dc
            yield r, c, dr, dc
        dr, dc = -dc, dr


def drop(sand: list[list[int]], r: int, c: int, amount: int) -> int:
    """Add sand to a cell, and give the amount that is lost because there is no such cell."""
    if 0 <= r < len(sand) and 0 <= c < len(sand):
        sand[r][c] += amount
        return 0
    return amount


def scatter(sand: list[list[int]], r: int, c: int, dr: int, dc: int) -> int:
    whole = rest = sand[r][c]
    sand[r][c] = lost = 0
    for ahead, side, percent in SHARES:
        amount = whole * percent // 100
        rest -= amount
        lost += drop(sand, r + ahead * dr + side * dc, c + ahead * dc + side * dr, amount)
    return lost + drop(sand, r + dr, c + dc, rest)


def show(step: int, sand: list[list[int]], lost: int) -> None:
    if os.environ.get("GRIDWAVE_STEPS"):
        print("step", step)
        for row in sand:
            print(*row)
        print("lost:", lost)


def main() -> None:
    n = int(input())
    sand = [list(map(int, input().split())) for _ in range(n)]
    lost = 0
    show(0, sand, lost)
    for step, (r, c, dr, dc) in enumerate(spiral(n), 1):
        lost += scatter(sand, r, c, dr, dc)
        show(step, sand, lost)
    print(lost)


if __name__ == "__main__":
    main()
