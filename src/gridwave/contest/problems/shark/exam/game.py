"""The shark game as a learner writes it. Each rule is a method, so that a variant can get just one wrong."""

from functools import cache

import numpy as np

from gridwave.contest.problems.base import Answer
from gridwave.contest.problems.shark.puzzle import LAST_SECOND, Sea


@cache
def neighbours(side: int) -> list[tuple[int | None, ...]]:
    """For each flat cell, the cells up, down, left and right of it, with None past an edge."""
    return [
        (
            cell - side if cell >= side else None,
            cell + side if cell < side * (side - 1) else None,
            cell - 1 if cell % side else None,
            cell + 1 if (cell + 1) % side else None,
        )
        for cell in range(side * side)
    ]


class Game:
    """Sharks and directions count from 0. This class makes no mistake."""

    def __init__(self, sea: Sea) -> None:
        self.neighbours = neighbours(len(sea.board))
        self.priorities: list[list[list[int]]] = (sea.priorities - 1).tolist()
        self.facing: list[int] = (sea.facing - 1).tolist()
        cells = np.argsort(sea.board, axis=None)[-len(self.facing) :]
        self.cell: dict[int, int] = dict(enumerate(cells.tolist()))  # of each shark that is left, in order
        self.life = sea.scent_life
        self.owner = [-1] * sea.board.size
        self.fades = [0] * sea.board.size  # the last second whose choices see the scent
        self.second = 0

    def play(self) -> Answer:
        self.scent_all()
        while self.second < LAST_SECOND:
            self.second += 1
            for shark in self.cell:
                self.move(shark)
            self.meet()
            self.scent_all()
            if self.is_over():
                return (self.second,)
        return (-1,)

    def move(self, shark: int) -> None:
        if choice := self.choose(shark):
            self.facing[shark], self.cell[shark] = choice

    def choose(self, shark: int) -> tuple[int, int] | None:
        """The direction and the cell of the shark's move; None if it has nowhere to go."""
        near = self.neighbours[self.cell[shark]]
        retreat = None
        for direction in self.priorities[shark][self.facing[shark]]:
            if (cell := near[direction]) is not None:
                if self.is_clean(cell):
                    return direction, cell
                if retreat is None and self.owner[cell] == shark:
                    retreat = direction, cell
        return retreat

    def is_clean(self, cell: int) -> bool:
        return self.fades[cell] < self.second

    def meet(self) -> None:
        if len(set(self.cell.values())) == len(self.cell):
            return
        crowds: dict[int, list[int]] = {}
        for shark, cell in self.cell.items():
            crowds.setdefault(cell, []).append(shark)
        for crowd in crowds.values():
            for loser in self.losers(crowd) if len(crowd) > 1 else ():
                self.remove(loser)

    def losers(self, crowd: list[int]) -> list[int]:
        return crowd[1:]

    def remove(self, shark: int) -> None:
        del self.cell[shark]

    def scent_all(self) -> None:
        for shark in self.cell:
            self.scent(shark, self.cell[shark])

    def scent(self, shark: int, cell: int) -> None:
        self.owner[cell], self.fades[cell] = shark, self.second + self.life

    def is_over(self) -> bool:
        return len(self.cell) == 1
