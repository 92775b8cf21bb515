"""Compare the boards that a program prints under GRIDWAVE_STEPS=1 with the right ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.contest.judge.printout import HEADING, asked_for_boards
from gridwave.contest.judge.running.runner import Runner
from gridwave.contest.judge.running.runs import Program
from gridwave.contest.judge.task import Case, Timeline

_HEADING = re.compile(HEADING.encode())


@dataclass(frozen=True, eq=False)
class WrongCell:
    step: int
    cell: tuple[int, ...]
    expected: NDArray[Any]
    printed: list[bytes]  # one token for each cell
    ended: int | None = None  # the last step of the right run, if that is before this one


@dataclass(frozen=True)
class WrongSize:
    step: int
    expected: int
    printed: int


@dataclass(frozen=True)
class AllRight:
    """Every board that could be compared is right."""

    last_printed: int
    last_expected: int


class TooLong:
    """The right boards are more than `solve --steps` would print."""


Comparison = WrongCell | WrongSize | AllRight | TooLong


def first_wrong_step(runner: Runner, program: Program, case: Case, timeline: Timeline) -> Comparison | None:
    """None if the program prints no boards."""
    if (right := timeline.boards(case)) is None:
        return TooLong()
    run = runner.run(asked_for_boards(program), case.text)
    boards, first = _boards(run.output), next(right)
    if boards and not run.ended_well and len(boards[-1][1]) < first.size:  # it was cut short
        boards.pop()
    return compare(boards, chain([first], right), timeline.settles) if boards else None


def _boards(output: bytes) -> list[tuple[int, list[bytes]]]:
    parts = _HEADING.split(output)[1:]
    return [(int(step), text.split()) for step, text in zip(parts[::2], parts[1::2], strict=True)]


def compare(
    printed: list[tuple[int, list[bytes]]], right: Iterator[NDArray[Any]], settles: bool
) -> Comparison:
    """If the right boards `settle`, the last of them is also right at every later step."""
    time, board = 0, next(right)
    for index, (step, tokens) in enumerate(printed):
        while time < step and (following := next(right, None)) is not None:
            time, board = time + 1, following
        if step < time or (step > time and not settles):
            continue
        answer_follows = index == len(printed) - 1
        if len(tokens) < board.size or (len(tokens) > board.size and not answer_follows):
            return WrongSize(step, board.size, len(tokens))
        for place, (token, value) in enumerate(zip(tokens, board.ravel().tolist(), strict=False)):
            if token != b"%d" % value:
                cell = tuple(map(int, np.unravel_index(place, board.shape)))
                return WrongCell(step, cell, board, tokens[: board.size], time if time < step else None)
    return AllRight(max(step for step, _ in printed), time + sum(1 for _ in right))
