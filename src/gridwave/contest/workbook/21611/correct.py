"""21611, the wizard shark's blizzard.

Marbles lie along a spiral from the centre (left, down, right, up), and always close up toward it. A blizzard
destroys those in a straight line from the centre. Then all runs of four or more equal marbles explode, again
and again. Last, each run becomes two marbles: its length and its number. Print the sum of those that explode.

Input: an odd N and M, then N rows of marbles (0 is none), then M blizzards: a direction and a distance.
"""

import os
from itertools import groupby

DIRECTIONS = {1: (-1, 0), 2: (1, 0), 3: (0, -1), 4: (0, 1)}


def spiral(n: int) -> list[tuple[int, int]]:
    """The cells in order, without the centre. The legs are 1, 1, 2, 2, 3, 3, ... long."""
    cells = []
    r = c = n // 2
    dr, dc = 0, -1
    for leg in range(2 * n - 1):
        for _ in range(min(leg // 2 + 1, n - 1)):
            r, c = r + dr, c + dc
            cells.append((r, c))
        dr, dc = -dc, dr
    return cells


def runs_of(marbles: list[int]) -> list[list[int]]:
    return [list(run) for _, run in groupby(marbles)]


def explode(marbles: list[int]) -> list[int]:
    """The marbles that are left. All long runs explode at once, and only then do the others close up."""
    while True:
        left = [marble for run in runs_of(marbles) if len(run) < 4 for marble in run]
        if len(left) == len(marbles):
            return left
        marbles = left


def show(step: int, n: int, marbles: list[int], score: int) -> None:
    if os.environ.get("GRIDWAVE_STEPS"):
        print("step", step)
        board = dict(zip(spiral(n), marbles, strict=False))
        for r in range(n):
            print(*(board.get((r, c), 0) for c in range(n)))
        print("score:", score)


def main() -> None:
    n, m = map(int, input().split())
    board = [list(map(int, input().split())) for _ in range(n)]
    cells = spiral(n)
    marbles = [board[r][c] for r, c in cells if board[r][c]]
    score = 0
    show(0, n, marbles, score)
    for step in range(1, m + 1):
        direction, distance = map(int, input().split())
        dr, dc = DIRECTIONS[direction]
        hit = {(n // 2 + dr * i, n // 2 + dc * i) for i in range(1, distance + 1)}
        spared = [marble for i, marble in enumerate(marbles) if cells[i] not in hit]
        left = explode(spared)
        score += sum(spared) - sum(left)
        marbles = [marble for run in runs_of(left) for marble in (len(run), run[0])][: len(cells)]
        show(step, n, marbles, score)
    print(score)


if __name__ == "__main__":
    main()
