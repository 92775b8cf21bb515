"""20058, the wizard shark's firestorm.

A storm of level L turns each block of side 2^L clockwise. Then every cell with fewer than three icy
neighbours loses 1 ice. Print the ice that is left, and the cells of its largest connected lump.

Input: N Q, then 2^N rows of ice, then a line of Q levels.
"""

import os

Grid = list[list[int]]


def turn(ice: Grid, side: int) -> Grid:
    turned = [row[:] for row in ice]
    for top in range(0, len(ice), side):
        for left in range(0, len(ice), side):
            for r in range(side):
                for c in range(side):
                    turned[top + c][left + side - 1 - r] = ice[top + r][left + c]
    return turned


def melt(ice: Grid) -> None:
    """All cells melt at once, so `icy` notes where the ice was. It has a margin of one empty cell."""
    margin = [False] * (len(ice) + 2)
    icy = [margin, *([False, *(amount > 0 for amount in row), False] for row in ice), margin]
    for r, row in enumerate(ice, 1):
        for c, amount in enumerate(row, 1):
            if amount > 0 and icy[r - 1][c] + icy[r + 1][c] + icy[r][c - 1] + icy[r][c + 1] < 3:
                row[c - 1] -= 1


def largest_lump(ice: Grid) -> int:
    unseen = {(r, c) for r, row in enumerate(ice) for c, amount in enumerate(row) if amount > 0}
    largest = 0
    while unseen:
        lump = [unseen.pop()]
        for r, c in lump:  # breadth-first search, with the list as its own queue
            for cell in (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1):
                if cell in unseen:
                    unseen.remove(cell)
                    lump.append(cell)
        largest = max(largest, len(lump))
    return largest


def show(step: int, ice: Grid) -> None:
    if os.environ.get("GRIDWAVE_STEPS"):
        print("step", step)
        for row in ice:
            print(*row)


def main() -> None:
    n, _q = map(int, input().split())
    ice = [list(map(int, input().split())) for _ in range(2**n)]
    show(0, ice)
    for step, level in enumerate(map(int, input().split()), 1):
        ice = turn(ice, 2**level)
        melt(ice)
        show(step, ice)
    print(sum(map(sum, ice)))
    print(largest_lump(ice))


if __name__ == "__main__":
    main()
