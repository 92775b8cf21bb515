"""15683, the cameras.

Turn each camera by quarter turns so that the fewest empty cells are unseen, and print how many those are.
A camera sees as far as a wall, and sees past other cameras.

Input: N M, then N rows. 0 is empty, 1 to 5 are the kinds of camera, and 6 is a wall.
"""

import os

DIRECTIONS = [(0, 1), (1, 0), (0, -1), (-1, 0)]  # clockwise
LOOKS = {1: [0], 2: [0, 2], 3: [0, 1], 4: [0, 1, 2], 5: [0, 1, 2, 3]}  # each kind's, before it is turned
WALL = 6

Cells = frozenset[tuple[int, int]]


def sight(office: list[list[int]], r: int, c: int, dr: int, dc: int) -> Cells:
    """The cells in a straight line from (r, c), up to a wall or the edge."""
    seen = []
    r, c = r + dr, c + dc
    while 0 <= r < len(office) and 0 <= c < len(office[0]) and office[r][c] != WALL:
        seen.append((r, c))
        r, c = r + dr, c + dc
    return frozenset(seen)


def show(step: int, office: list[list[int]], sights: list[Cells], unseen: set[Cells]) -> None:
    """A step adds one camera, in reading order. A * is an empty cell that it sees, in one turn or another."""
    if os.environ.get("GRIDWAVE_STEPS"):
        print("step", step)
        seen = {cell for line in sights for cell in line}
        for r, row in enumerate(office):
            print(*("*" if kind == 0 and (r, c) in seen else kind for c, kind in enumerate(row)))
        print("fewest unseen:", min(map(len, unseen)))


def main() -> None:
    n, m = map(int, input().split())
    office = [list(map(int, input().split())) for _ in range(n)]
    cells = [(r, c) for r in range(n) for c in range(m)]
    cameras = [(r, c) for r, c in cells if office[r][c] in LOOKS]
    # For each way to turn the cameras so far, this holds the cells that they leave unseen.
    unseen = {frozenset((r, c) for r, c in cells if office[r][c] == 0)}
    show(0, office, [], unseen)
    for step, (r, c) in enumerate(cameras, 1):
        sights = [sight(office, r, c, dr, dc) for dr, dc in DIRECTIONS]
        views = [[sights[(look + turn) % 4] for look in LOOKS[office[r][c]]] for turn in range(4)]
        unseen = {left.difference(*view) for left in unseen for view in views}
        show(step, office, sights, unseen)
    print(min(map(len, unseen)))


if __name__ == "__main__":
    main()
