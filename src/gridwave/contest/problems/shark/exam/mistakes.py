"""The mistakes that change a shark program's answer, each as a game that gets one rule wrong."""

from dataclasses import replace
from itertools import permutations

import numpy as np

from gridwave.contest.problems.base import Answer
from gridwave.contest.problems.exam import Detail, Mistake, Variant, detail, variant
from gridwave.contest.problems.shark.exam.game import Game
from gridwave.contest.problems.shark.puzzle import DIRECTIONS, LAST_SECOND, Sea
from gridwave.language import N_


def play(sea: Sea, game: type[Game]) -> Answer:
    return game(sea).play()


def wrong_life(sea: Sea, error: int) -> Answer:
    return Game(replace(sea, scent_life=sea.scent_life + error)).play()


def wrong_last_second(sea: Sea, error: int) -> Answer:
    return (sea.swarm().run(LAST_SECOND + error) or -1,)


def mixed_directions(sea: Sea, meanings: tuple[int, ...]) -> Answer:
    """The program takes direction d for the one that the problem calls ``meanings[d - 1]``."""
    meant = np.array((0, *meanings), np.int8)
    priorities = meant[sea.priorities][:, np.argsort(meanings)]
    return replace(sea, facing=meant[sea.facing], priorities=priorities).answer()


class NoFirstScent(Game):
    def scent_all(self) -> None:
        if self.second > 0:
            super().scent_all()


class ScentsWhileChoosing(Game):
    def move(self, shark: int) -> None:
        super().move(shark)
        self.scent(shark, self.cell[shark])


class OnePass(Game):
    def choose(self, shark: int) -> tuple[int, int] | None:
        near = self.neighbours[self.cell[shark]]
        for direction in self.priorities[shark][self.facing[shark]]:
            if (cell := near[direction]) is not None and (self.is_clean(cell) or self.owner[cell] == shark):
                return direction, cell
        return None


class RetreatsWithoutTurning(Game):
    def choose(self, shark: int) -> tuple[int, int] | None:
        choice = super().choose(shark)
        return choice if choice is None or self.is_clean(choice[1]) else (self.facing[shark], choice[1])


class NeverRenews(Game):
    """Scents fade, and then a shark scents its cell if none is left there."""

    def scent(self, shark: int, cell: int) -> None:
        if self.fades[cell] <= self.second:
            super().scent(shark, cell)


class NeverRenewsBeforeFading(Game):
    """A shark scents its cell only if it found it clean."""

    def scent(self, shark: int, cell: int) -> None:
        if self.second == 0 or self.is_clean(cell):
            super().scent(shark, cell)


class WipesLosersScents(Game):
    def remove(self, shark: int) -> None:
        super().remove(shark)
        self.fades = [0 if owner == shark else end for owner, end in zip(self.owner, self.fades, strict=True)]


class LoserScents(Game):
    """All scent in order before the losers leave, so the largest number has the contested cell."""

    def meet(self) -> None:
        super().scent_all()
        super().meet()

    def scent_all(self) -> None:
        if self.second == 0:
            super().scent_all()


class LargerWins(Game):
    def losers(self, crowd: list[int]) -> list[int]:
        return crowd[:-1]


class LargerWinsOverFirst(LargerWins):
    """It also waits for shark 1 to be the one that is left."""

    def is_over(self) -> bool:
        return list(self.cell) == [0]


class OnlyLargestLeaves(Game):
    def losers(self, crowd: list[int]) -> list[int]:
        return crowd[-1:]


class OnlySecondLeaves(Game):
    def losers(self, crowd: list[int]) -> list[int]:
        return crowd[1:2]


class SmallestScentsLast(Game):
    """Right in itself. It matters only to a game that leaves two sharks on one cell."""

    def scent_all(self) -> None:
        for shark in reversed(self.cell):
            self.scent(shark, self.cell[shark])


class OnlyLargestLeavesWinnerScents(OnlyLargestLeaves, SmallestScentsLast):
    pass


class OnlySecondLeavesWinnerScents(OnlySecondLeaves, SmallestScentsLast):
    pass


def games(*kinds: type[Game]) -> list[Variant[Sea]]:
    return [variant(play, game=kind) for kind in kinds]


def _reading(meanings: tuple[int, ...]) -> Detail:
    a, b, c, d = (DIRECTIONS[meaning - 1] for meaning in meanings)
    return detail(N_("taking 1, 2, 3, 4 for {a}, {b}, {c}, {d}"), a=a, b=b, c=c, d=d)


MISTAKES: list[Mistake[Sea]] = [
    Mistake(
        "scent-too-long",
        N_("scent that lasts a second too long"),
        N_(
            "A scent laid at second t is seen by the choices of seconds t+1 to t+k. Let old scents "
            "fade before the new ones are laid, and count a scent as gone when it reaches 0."
        ),
        [variant(wrong_life, error=1)],
    ),
    Mistake(
        "scent-too-short",
        N_("scent that lasts a second too short"),
        N_(
            "A scent laid at second t is seen by the choices of seconds t+1 to t+k. Check that it "
            "does not fade in the second in which it is laid."
        ),
        [variant(wrong_life, error=-1)],
    ),
    Mistake(
        "no-first-scent",
        N_("leaving no scent at second 0"),
        N_("Each shark scents its starting cell before the first move."),
        games(NoFirstScent),
    ),
    Mistake(
        "scent-while-choosing",
        N_("scenting a cell while other sharks are still choosing"),
        N_(
            "Then no two sharks ever meet. Let all choose from the same board, and lay the scents afterwards."
        ),
        games(ScentsWhileChoosing),
    ),
    Mistake(
        "one-pass",
        N_("taking the shark's own scent while a clean cell is free"),
        N_(
            "Go through all four directions for a clean cell first, and only then look for the shark's scent."
        ),
        games(OnePass),
    ),
    Mistake(
        "retreat-without-turning",
        N_("not turning on a retreat"),
        N_("A shark that goes back onto its own scent also faces the way that it went."),
        games(RetreatsWithoutTurning),
    ),
    Mistake(
        "scent-not-renewed",
        N_("not renewing a shark's own scent"),
        N_("A shark that comes back to its own scent sets it to k again."),
        games(NeverRenews, NeverRenewsBeforeFading),
    ),
    Mistake(
        "losers-scents-wiped",
        N_("wiping the scents of a shark that leaves"),
        N_("The scents of a shark that has left stay, and fade as usual."),
        games(WipesLosersScents),
    ),
    Mistake(
        "loser-scents",
        N_("letting a loser scent the contested cell"),
        N_("Remove the losers first, and let only the sharks that remain lay scent."),
        games(LoserScents),
    ),
    Mistake(
        "larger-wins",
        N_("letting the larger number win a cell"),
        N_("The smallest number stays. Check the comparison, or which shark is written to the cell last."),
        games(LargerWins, LargerWinsOverFirst),
    ),
    Mistake(
        "one-loser",
        N_("removing only one loser where three sharks meet"),
        N_("Up to four sharks can reach one cell, and all but the smallest leave."),
        games(
            OnlyLargestLeaves, OnlySecondLeaves, OnlyLargestLeavesWinnerScents, OnlySecondLeavesWinnerScents
        ),
    ),
    Mistake(
        "stops-early",
        N_("stopping before second 1000"),
        N_(
            "Second 1000 counts. Check the loop's bound, and that the sharks are counted after that "
            "last move."
        ),
        [variant(wrong_last_second, error=-1)],
    ),
    Mistake(
        "runs-late",
        N_("running second 1001"),
        N_("If other sharks remain after second 1000, the answer is -1. Check the loop's bound."),
        [variant(wrong_last_second, error=1)],
    ),
    Mistake(
        "direction-numbers",
        N_("mixing up the direction numbers"),
        N_("1 is up, 2 down, 3 left and 4 right. Check the table of moves."),
        [
            variant(mixed_directions, _reading(meanings), meanings=meanings)
            for meanings in list(permutations((1, 2, 3, 4)))[1:]
        ],
    ),
]
