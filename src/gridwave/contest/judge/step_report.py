"""The comparison of a program's boards with the right ones, in words and side by side."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.contest.judge.runner import STEPS_VARIABLE
from gridwave.contest.judge.showing import decoded, visible, wrap
from gridwave.contest.judge.steps import AllRight, Comparison, TooLong, WrongCell, WrongSize
from gridwave.contest.problems.base import name_cell
from gridwave.contest.problems.exam import Exam
from gridwave.formats.text import counted

MAX_BOARD_SIDE = 12  # for two boards to be shown side by side


def describe_steps(comparison: Comparison | None, exam: Exam[Any]) -> str:
    match comparison:
        case None:
            return wrap(
                f"To see the first wrong step, print the board at each {exam.time_unit} when "
                f"{STEPS_VARIABLE}=1, as `gridwave solve --steps` does."
            )
        case TooLong():
            return "This input has too many steps to compare them."
        case WrongSize(step, expected, printed):
            return wrap(
                f"The board of step {step} has {counted(printed, 'number')}, expected {expected:,}. Print "
                "it as `gridwave solve --steps` does."
            )
        case AllRight(printed, expected) if printed == expected:
            return "No printed board is wrong. Look at how the answer is worked out and printed."
        case AllRight(printed, expected):
            return wrap(
                f"No printed board is wrong, but the last is step {printed}, expected step {expected}. Look "
                "at the test that ends the run."
            )
    heading = f"First wrong step: {exam.time_unit} {comparison.step}, {describe_cell(comparison, exam)}"
    return "\n".join([heading, *_side_by_side(comparison)])


def describe_cell(wrong: WrongCell, exam: Exam[Any]) -> str:
    """The report and the replay both show this."""
    place = name_cell(wrong.cell, wrong.expected.shape, exam.axes)
    found = _token(wrong.printed[np.ravel_multi_index(wrong.cell, wrong.expected.shape)])
    return f"{place} (counting from 0): expected {wrong.expected[wrong.cell]}, found {found}."


def _token(token: bytes) -> str:
    return visible(decoded(token[:12]))


def _side_by_side(wrong: WrongCell) -> list[str]:
    shape = wrong.expected.shape
    if max(wrong.expected.size // shape[-1], shape[-1]) > MAX_BOARD_SIDE:
        return []
    right = ["expected", *_lines(wrong.expected.astype(str), wrong.cell)]
    printed = ["found", *_lines(np.reshape(list(map(_token, wrong.printed)), shape), wrong.cell)]
    width = max(map(len, right))
    return [f"    {left:{width}}    {other}".rstrip() for left, other in zip(right, printed, strict=True)]


def _lines(tokens: NDArray[np.str_], marked: tuple[int, ...]) -> list[str]:
    """The input's own lines, with a blank one between slices that have several."""
    width = max(map(len, tokens.flat)) + 2
    lines: list[str] = []
    for row in np.ndindex(tokens.shape[:-1]):
        if lines and row[-1] == 0 and tokens.shape[-2] > 1:
            lines.append("")
        cells = (f"[{token}]" if (*row, x) == marked else f"{token} " for x, token in enumerate(tokens[row]))
        lines.append("".join(cell.rjust(width) for cell in cells))
    return lines
