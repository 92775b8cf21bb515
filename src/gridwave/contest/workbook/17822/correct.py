"""17822, the turning discs.

Each order turns every disc whose number is a multiple of x by k places. Then all equal neighbours are erased,
along a disc or between two. If there are none, each number moves by 1 toward the mean. Print the last sum.

Input: N M T, then the M numbers of each disc, clockwise, then T orders: x, d (0 is clockwise, 1 is not), k.
"""

import os

ERASED = 0


def erase(discs: list[list[int]]) -> bool:
    """Erase all equal neighbours at once, and tell whether there were any."""
    n, m = len(discs), len(discs[0])
    equal = set()
    for r in range(n):
        for c in range(m):
            for nr, nc in (r, (c + 1) % m), (r + 1, c):
                if nr < n and discs[r][c] == discs[nr][nc] != ERASED:
                    equal |= {(r, c), (nr, nc)}
    for r, c in equal:
        discs[r][c] = ERASED
    return bool(equal)


def level(discs: list[list[int]]) -> None:
    left = [number for disc in discs for number in disc if number != ERASED]
    if not left:
        return
    mean = sum(left) / len(left)
    for disc in discs:
        for c, number in enumerate(disc):
            if number > mean:
                disc[c] -= 1
            elif ERASED < number < mean:
                disc[c] += 1


def show(step: int, discs: list[list[int]]) -> None:
    if os.environ.get("GRIDWAVE_STEPS"):
        print("step", step)
        for disc in discs:
            print(*disc)


def main() -> None:
    n, _m, t = map(int, input().split())
    discs = [list(map(int, input().split())) for _ in range(n)]
    show(0, discs)
    for step in range(1, t + 1):
        x, direction, k = map(int, input().split())
        cut = -k if direction == 0 else k
        for r in range(x - 1, n, x):
            discs[r] = discs[r][cut:] + discs[r][:cut]
        if not erase(discs):
            level(discs)
        show(step, discs)
    print(sum(map(sum, discs)))


if __name__ == "__main__":
    main()
