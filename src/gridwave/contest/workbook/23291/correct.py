"""23291, the fish bowls.

To tidy a row of bowls, add a fish to each of the emptiest. Roll the row up from the left, share the fish,
and lay it out again. Then fold it in half twice, share, and lay it out again.
Print how many tidyings it takes until the fullest and the emptiest differ by at most K.

Input: N K, where N is a multiple of 4, then the fish in each bowl.
"""

import os

Pile = list[list[int]]  # columns from left to right, each from the floor up


def roll(bowls: list[int]) -> Pile:
    """Turn the stacked columns clockwise onto the bowls beside them, for as long as those are enough."""
    stacked, floor = [bowls[:1]], bowls[1:]
    while (height := len(stacked[0])) <= len(floor):
        stacked = [[floor[i]] + [column[i] for column in reversed(stacked)] for i in range(height)]
        floor = floor[height:]
    return stacked + [[bowl] for bowl in floor]


def fold(pile: Pile) -> Pile:
    """Turn the left half by 180 degrees onto the right half."""
    half = len(pile) // 2
    return [pile[half + i] + pile[half - 1 - i][::-1] for i in range(half)]


def share(pile: Pile) -> list[int]:
    """A fifth of each difference goes to the emptier neighbour, all at once. Give the bowls as a row."""
    after = [column[:] for column in pile]
    for x, column in enumerate(pile):
        for y, fish in enumerate(column):
            for nx, ny in (x + 1, y), (x, y + 1):
                if nx < len(pile) and ny < len(pile[nx]):
                    flow = int((fish - pile[nx][ny]) / 5)  # rounded toward zero
                    after[x][y] -= flow
                    after[nx][ny] += flow
    return [fish for column in after for fish in column]


def show(step: int, bowls: list[int], piles: dict[str, Pile]) -> None:
    """Each pile is shown as it stood before its fish were shared."""
    if os.environ.get("GRIDWAVE_STEPS"):
        print("step", step)
        print(*bowls)
        for name, pile in piles.items():
            print(f"{name}:")
            for y in reversed(range(len(pile[0]))):
                print(*(column[y] for column in pile if y < len(column)))


def main() -> None:
    _n, k = map(int, input().split())
    bowls = list(map(int, input().split()))
    step = 0
    show(step, bowls, {})
    while max(bowls) - min(bowls) > k:
        fewest = min(bowls)
        rolled = roll([fish + (fish == fewest) for fish in bowls])
        folded = fold(fold([[fish] for fish in share(rolled)]))
        bowls = share(folded)
        step += 1
        show(step, bowls, {"rolled": rolled, "folded": folded})
    print(step)


if __name__ == "__main__":
    main()
