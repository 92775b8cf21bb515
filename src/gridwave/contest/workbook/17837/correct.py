"""17837, the new game 2.

In a turn each piece moves one cell, in order, and carries the pieces above it. A red cell reverses those that
arrive. Before a blue cell or the edge a piece turns back, and stays if that way is barred too.
Print the turn in which four pieces are first on one cell, or -1 if 1,000 turns are not enough.

Input: N K, then N rows (0 white, 1 red, 2 blue), then K pieces: row, column and direction.
"""

import os

DIRECTIONS = {1: (0, 1), 2: (0, -1), 3: (-1, 0), 4: (1, 0)}
BACK = {1: 2, 2: 1, 3: 4, 4: 3}
RED, BLUE = 1, 2


class Game:
    def __init__(self, colours: list[list[int]], pieces: list[list[int]]) -> None:
        self.colours = colours
        self.places = [(r - 1, c - 1) for r, c, _ in pieces]
        self.directions = [direction for _, _, direction in pieces]
        self.stacks: list[list[list[int]]] = [[[] for _ in colours] for _ in colours]  # each from the bottom
        for piece, (r, c) in enumerate(self.places):
            self.stacks[r][c].append(piece)

    def ahead(self, piece: int) -> tuple[int, int]:
        r, c = self.places[piece]
        dr, dc = DIRECTIONS[self.directions[piece]]
        return r + dr, c + dc

    def is_barred(self, r: int, c: int) -> bool:
        n = len(self.colours)
        return not (0 <= r < n and 0 <= c < n) or self.colours[r][c] == BLUE

    def move(self, piece: int) -> int:
        """Move a piece, and give the height of the stack that it is then in."""
        r, c = self.places[piece]
        stack = self.stacks[r][c]
        if self.is_barred(*self.ahead(piece)):
            self.directions[piece] = BACK[self.directions[piece]]
        nr, nc = self.ahead(piece)
        if self.is_barred(nr, nc):
            return len(stack)
        level = stack.index(piece)
        self.stacks[r][c], carried = stack[:level], stack[level:]
        if self.colours[nr][nc] == RED:
            carried.reverse()
        self.stacks[nr][nc] += carried
        for other in carried:
            self.places[other] = nr, nc
        return len(self.stacks[nr][nc])

    def show(self, step: int) -> None:
        """A stack is shown from the bottom: 3,1 is piece 1 on piece 3."""
        if os.environ.get("GRIDWAVE_STEPS"):
            print("step", step)
            for row in self.stacks:
                print(*(",".join(str(piece + 1) for piece in stack) or 0 for stack in row))
            print("directions:", *self.directions)
            print("colours:")
            for colours in self.colours:
                print(*("wrb"[colour] for colour in colours))


def play(game: Game) -> int:
    game.show(0)
    for turn in range(1, 1001):
        is_over = any(game.move(piece) >= 4 for piece in range(len(game.places)))  # stops at the first
        game.show(turn)
        if is_over:
            return turn
    return -1


def main() -> None:
    n, k = map(int, input().split())
    colours = [list(map(int, input().split())) for _ in range(n)]
    pieces = [list(map(int, input().split())) for _ in range(k)]
    print(play(Game(colours, pieces)))


if __name__ == "__main__":
    main()
