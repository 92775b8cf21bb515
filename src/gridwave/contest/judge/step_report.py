"""The comparison of a program's boards with the right ones, in words and side by side."""

from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from gridwave.contest.judge.running.runner import STEPS_VARIABLE
from gridwave.contest.judge.showing import decoded, visible
from gridwave.contest.judge.steps import AllRight, Comparison, TooLong, WrongCell, WrongSize
from gridwave.contest.judge.task import Timeline
from gridwave.language import _, columns, ngettext

MAX_BOARD_SIDE = 12  # for two boards to be shown side by side


def describe_steps(comparison: Comparison | None, timeline: Timeline) -> str:
    match comparison:
        case None:
            return _(
                "To see the first wrong step, print the board at each {unit} when {variable}=1, as "
                "`gridwave solve --steps` does."
            ).format(unit=timeline.unit, variable=STEPS_VARIABLE)
        case TooLong():
            return _("This input has too many steps to compare them.")
        case WrongSize(step, expected, printed):
            return ngettext(
                "The board of step {step} has {printed:,} number, expected {expected:,}. Print it as "
                "`gridwave solve --steps` does.",
                "The board of step {step} has {printed:,} numbers, expected {expected:,}. Print it as "
                "`gridwave solve --steps` does.",
                printed,
            ).format(step=step, printed=printed, expected=expected)
        case AllRight(printed, expected):
            return describe_end(printed, expected)
        case WrongCell(step, ended=int(ended)):
            return _(
                "The right run ends with step {ended}, but the program goes on, and its step {step} "
                "differs at {cell}"
            ).format(ended=ended, step=step, cell=describe_cell(comparison, timeline))
    heading = _("First wrong step: {unit} {step}, {cell}")
    return heading.format(unit=timeline.unit, step=comparison.step, cell=describe_cell(comparison, timeline))


def describe_end(printed: int, expected: int) -> str:
    """Of a program with no wrong board, given its last step and the right run's."""
    if printed == expected:
        return _("No printed board is wrong. Look at how the answer is worked out and printed.")
    return _(
        "No printed board is wrong, but the last is step {printed}, expected step {expected}. Look "
        "at the test that ends the run."
    ).format(printed=printed, expected=expected)


def describe_cell(wrong: WrongCell, timeline: Timeline) -> str:
    """The report and the replay both show this."""
    return _("{cell} (counting from 0): expected {expected}, found {found}.").format(
        cell=timeline.name_cell(wrong.cell, wrong.expected.shape),
        expected=wrong.expected[wrong.cell],
        found=_token(wrong.printed[np.ravel_multi_index(wrong.cell, wrong.expected.shape)]),
    )


def _token(token: bytes) -> str:
    return shortened(decoded(token))


def shortened(word: str, most: int = 12) -> str:
    return visible(word[:most]) + ("..." if word[most:] else "")


def side_by_side(wrong: WrongCell) -> list[str]:
    shape = wrong.expected.shape
    if max(wrong.expected.size // shape[-1], shape[-1]) > MAX_BOARD_SIDE:
        return []
    printed = np.reshape(list(map(_token, wrong.printed)), shape)
    return abreast(_lines(wrong.expected.astype(str), wrong.cell), _lines(printed, wrong.cell))


def abreast(expected: list[str], found: list[str]) -> list[str]:
    """Two boards under their headings."""
    width = max(map(columns, [_("expected"), *expected])) + 4
    pairs = [(_("expected"), _("found")), *zip_longest(expected, found, fillvalue="")]
    return [f"    {left}{' ' * (width - columns(left))}{other}".rstrip() for left, other in pairs]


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
