"""23288, the rolling die 2.

A die starts at the top left and rolls east, turning back at an edge. Each cell that it reaches scores its
number times the size of its connected area of that number. The die then turns clockwise if its bottom is
greater than the cell's number, and anticlockwise if less. Print the score after K rolls.

Input: N M K, then N rows of numbers. At the start the die has 1 on top, 2 to the north and 3 to the east.
"""

import os

DIRECTIONS = [(0, 1), (1, 0), (0, -1), (-1, 0)]  # clockwise from the east

Die = tuple[int, int, int]  # its bottom, east and south. Opposite faces add up to 7.


def roll(die: Die, direction: int) -> Die:
    bottom, east, south = die
    return [
        (east, 7 - bottom, south),
        (south, east, 7 - bottom),
        (7 - east, bottom, south),
        (7 - south, east, bottom),
    ][direction]


def area(board: list[list[int]], start: tuple[int, int]) -> int:
    """Breadth-first search over equal numbers. The list is its own queue."""
    cells, seen = [start], {start}
    for r, c in cells:
        for dr, dc in DIRECTIONS:
            nr, nc = r + dr, c + dc
            if is_inside(board, nr, nc) and board[nr][nc] == board[r][c] and (nr, nc) not in seen:
                seen.add((nr, nc))
                cells.append((nr, nc))
    return len(cells)


def is_inside(board: list[list[int]], r: int, c: int) -> bool:
    return 0 <= r < len(board) and 0 <= c < len(board[0])


def show(step: int, board: list[list[int]], place: tuple[int, int], die: Die, score: int) -> None:
    """The die's cell is marked with a *."""
    if os.environ.get("GRIDWAVE_STEPS"):
        print("step", step)
        for r, row in enumerate(board):
            print(*(f"{number}*" if (r, c) == place else number for c, number in enumerate(row)))
        print("bottom:", die[0])
        print("score:", score)


def main() -> None:
    n, _m, k = map(int, input().split())
    board = [list(map(int, input().split())) for _ in range(n)]
    r = c = direction = score = 0
    die = (6, 3, 5)
    show(0, board, (r, c), die, score)
    for step in range(1, k + 1):
        dr, dc = DIRECTIONS[direction]
        if not is_inside(board, r + dr, c + dc):
            direction, dr, dc = (direction + 2) % 4, -dr, -dc
        r, c = r + dr, c + dc
        die = roll(die, direction)
        score += board[r][c] * area(board, (r, c))
        if die[0] > board[r][c]:
            direction = (direction + 1) % 4
        elif die[0] < board[r][c]:
            direction = (direction - 1) % 4
        show(step, board, (r, c), die, score)
    print(score)


if __name__ == "__main__":
    main()
