"""20061, monominoes and dominoes 2.

Each block is put on a red board of 4 x 4, and slides both down into a green board and right into a blue one.
Those are 6 deep. A full line there scores 1 and vanishes. Then, for each of the two nearest lines that
holds a tile, the farthest line vanishes. Print the score, and the tiles that are left.

Input: N, then N blocks: t x y. Kind 1 is the cell (x, y), 2 adds (x, y + 1), and 3 adds (x + 1, y).
"""

import os

SHAPES = {1: [(0, 0)], 2: [(0, 0), (0, 1)], 3: [(0, 0), (1, 0)]}
DEPTH, WIDTH = 6, 4

Board = list[list[int]]


def fits(board: Board, block: list[tuple[int, int]], depth: int) -> bool:
    return all(depth + r < DEPTH and not board[depth + r][c] for r, c in block)


def remove(board: Board, line: int) -> None:
    """The lines above it move down as they are: no tile falls into a gap."""
    del board[line]
    board.insert(0, [0] * WIDTH)


def play(board: Board, block: list[tuple[int, int]]) -> int:
    """Drop a block from the top two lines, and give the score that it earns."""
    depth = 0
    while fits(board, block, depth + 1):
        depth += 1
    for r, c in block:
        board[depth + r][c] = 1
    full = [line for line in range(DEPTH) if all(board[line])]
    for line in full:
        remove(board, line)
    while any(board[1]):
        remove(board, DEPTH - 1)
    return len(full)


def show(step: int, green: Board, blue: Board, score: int) -> None:
    if os.environ.get("GRIDWAVE_STEPS"):
        print("step", step)
        for row in green:
            print(*row)
        print("blue:")
        for x in range(WIDTH):
            print(*(line[x] for line in blue))
        print("score:", score)


def main() -> None:
    # The blue board is kept with its rows and columns swapped, so that it works as the green one does.
    green = [[0] * WIDTH for _ in range(DEPTH)]
    blue = [[0] * WIDTH for _ in range(DEPTH)]
    score = 0
    show(0, green, blue, score)
    for step in range(1, int(input()) + 1):
        kind, x, y = map(int, input().split())
        score += play(green, [(dx, y + dy) for dx, dy in SHAPES[kind]])
        score += play(blue, [(dy, x + dx) for dx, dy in SHAPES[kind]])
        show(step, green, blue, score)
    print(score)
    print(sum(map(sum, green + blue)))


if __name__ == "__main__":
    main()
