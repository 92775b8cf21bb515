"""2178, the way through a maze.

Print how many cells the shortest way from the top left to the bottom right has, with both of its ends.

Input: N M, then N rows of M digits with no blanks. 1 is open, and 0 is a wall. There is always a way.
"""

import os
from collections import deque

DIRECTIONS = [(-1, 0), (1, 0), (0, -1), (0, 1)]


def search(maze: list[str]) -> int:
    """Breadth-first search takes the cells in order of distance, so the first way to each is the shortest."""
    n, m = len(maze), len(maze[0])
    cells = [[0] * m for _ in range(n)]  # the length of the way to each cell, or 0 until it is reached
    cells[0][0] = 1
    queue = deque([(0, 0)])
    step = 0
    while queue and not cells[-1][-1]:
        show(step, maze, cells)
        step += 1
        for _ in range(len(queue)):
            r, c = queue.popleft()
            for dr, dc in DIRECTIONS:
                nr, nc = r + dr, c + dc
                if 0 <= nr < n and 0 <= nc < m and maze[nr][nc] == "1" and not cells[nr][nc]:
                    cells[nr][nc] = cells[r][c] + 1
                    queue.append((nr, nc))
    show(step, maze, cells)
    return cells[-1][-1]


def show(step: int, maze: list[str], cells: list[list[int]]) -> None:
    if os.environ.get("GRIDWAVE_STEPS"):
        print("step", step)
        for r, row in enumerate(cells):
            print(*(length if maze[r][c] == "1" else "#" for c, length in enumerate(row)))


def main() -> None:
    n, _m = map(int, input().split())
    print(search([input().strip() for _ in range(n)]))


if __name__ == "__main__":
    main()
