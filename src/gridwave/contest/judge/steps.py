"""Compare the boards that a program prints under GRIDWAVE_STEPS=1 with the right ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gridwave.contest.judge.plan import Case
from gridwave.contest.judge.runner import STEPS_VARIABLE, Program, Runner
from gridwave.contest.problems.base import Board
from gridwave.errors import InputError

MAX_OUTPUT = 2**24

_HEADING = re.compile(rb"^[ \t]*step[ \t]+(\d{1,9})[ \t\r]*$", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class WrongCell:
    step: int
    cell: tuple[int, ...]
    expected: Board
    printed: list[bytes]  # one token for each cell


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


def first_wrong_step(runner: Runner, program: Program, case: Case, settles: bool) -> Comparison | None:
    """None if the program prints no boards."""
    try:
        case.puzzle.steps()
    except InputError:
        return TooLong()
    limits = replace(program.limits, output=MAX_OUTPUT)
    run = runner.run(replace(program, limits=limits, environment={STEPS_VARIABLE: "1"}), case.text())
    boards = _boards(run.output)
    if run.stop or run.status:  # the last board may have been cut short
        size = next(case.puzzle.boards()).size
        boards = boards[:-1] if boards and len(boards[-1][1]) < size else boards
    return compare(boards, case.puzzle.boards(), settles) if boards else None


def _boards(output: bytes) -> list[tuple[int, list[bytes]]]:
    parts = _HEADING.split(output)[1:]
    return [(int(step), text.split()) for step, text in zip(parts[::2], parts[1::2], strict=True)]


def compare(printed: list[tuple[int, list[bytes]]], right: Iterator[Board], settles: bool) -> Comparison:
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
                return WrongCell(step, cell, board, tokens[: board.size])
    return AllRight(max(step for step, _ in printed), time + sum(1 for _ in right))
