"""Find where the boards that a program prints part from those of a problem's reference."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile, zip_longest
from typing import NamedTuple

from gridwave.contest.judge.printout import Printout, Rows, Step, asked_for_boards, of_run
from gridwave.contest.judge.trials import Tester, Trial


class Difference(NamedTuple):
    part: str
    expected: Rows
    found: Rows
    cells: list[tuple[int, int]]  # all that differ or that one board lacks, in reading order


class Parting(NamedTuple):
    step: int
    differences: list[Difference]  # one for each part that is wrong


@dataclass(frozen=True)
class TwoRuns:
    """Only the steps and the parts that both print are compared."""

    right: Printout
    printed: Printout

    @cached_property
    def pairs(self) -> list[tuple[Step, Step]]:
        right = {step.number: step for step in rising(self.right.steps)}
        return [(right[step.number], step) for step in rising(self.printed.steps) if step.number in right]

    @property
    def is_comparable(self) -> bool:
        return any(right.parts().keys() & printed.parts().keys() for right, printed in self.pairs)

    @cached_property
    def parting(self) -> Parting | None:
        for right, printed in self.pairs:
            if right.lines != printed.lines and (differences := _differences(right, printed)):
                return Parting(right.number, differences)
        return None


def two_runs(tester: Tester, failure: Trial) -> TwoRuns | None:
    """None if the reference prints no boards."""
    if not tester.task.printout or not (right := tester.task.printout(failure.case)).steps:
        return None
    run = tester.runner.run(asked_for_boards(tester.program), failure.case.text)
    return TwoRuns(right, of_run(run, failure.run.output))


def rising(steps: list[Step]) -> list[Step]:
    """The steps as far as their numbers rise. Past that, a number no longer tells which step is meant."""
    later = takewhile(lambda pair: pair[0].number < pair[1].number, pairwise(steps))
    return steps[:1] + [step for _, step in later]


def _differences(right: Step, printed: Step) -> list[Difference]:
    found = printed.parts()
    return [
        Difference(part, rows, found[part], cells)
        for part, rows in right.parts().items()
        if part in found and (cells := _unequal_cells(rows, found[part]))
    ]


def _unequal_cells(expected: Rows, found: Rows) -> list[tuple[int, int]]:
    return [
        (row, column)
        for row, both in enumerate(zip_longest(expected, found, fillvalue=list[str]()))
        for column, (one, other) in enumerate(zip_longest(*both))
        if one != other
    ]
