"""Where a program's boards part from a reference's, in words and side by side."""

from collections.abc import Iterator
from itertools import chain

from gridwave.contest.judge.parting import Difference, Parting, TwoRuns, rising
from gridwave.contest.judge.printout import MAIN, Rows
from gridwave.contest.judge.running.runner import STEPS_VARIABLE
from gridwave.contest.judge.showing import WIDTH, excerpt
from gridwave.contest.judge.step_report import MAX_BOARD_SIDE, abreast, describe_end, shortened
from gridwave.language import _, columns, ngettext


def describe_runs(runs: TwoRuns) -> str:
    if parting := runs.parting:
        heading = _("First wrong step: step {step}, {cell}")
        return " ".join([heading.format(step=parting.step, cell=describe_place(parting)), *remarks(parting)])
    if not runs.is_comparable:
        return _(
            "To see the first wrong step, print the board at the start and after each step when "
            "{variable}=1, as the reference does. Parts with a name may be left out."
        ).format(variable=STEPS_VARIABLE)
    printed = rising(runs.printed.steps)
    if out_of_order := runs.printed.steps[len(printed) :]:
        return _(
            "No board is wrong up to step {last}, but step {step} follows it. Let the numbers rise."
        ).format(last=printed[-1].number, step=out_of_order[0].number)
    if runs.printed.is_whole and runs.right.is_whole:
        return describe_end(printed[-1].number, rising(runs.right.steps)[-1].number)
    return _("No board is wrong up to step {last}, the last that could be compared.").format(
        last=runs.pairs[-1][0].number
    )


def describe_place(parting: Parting) -> str:
    """The first cell that differs. The report and the replay both show this."""
    part, expected, found, ((row, column), *_others) = parting.differences[0]
    if _is_value(parting.differences[0]):
        values = (shortened(" ".join(rows[0]), WIDTH // 2) for rows in (expected, found))
        return _("{part}: expected {expected}, found {found}.").format(
            part=part, expected=next(values), found=next(values)
        )
    cell = _("row {row}, column {column}").format(row=row, column=column)
    return _("{cell} (counting from 0): expected {expected}, found {found}.").format(
        cell=f"{part}, {cell}" if part else cell,
        expected=_word(expected, row, column),
        found=_word(found, row, column),
    )


def _word(rows: Rows, row: int, column: int) -> str:
    return shortened(rows[row][column]) if row < len(rows) and column < len(rows[row]) else _("no cell")


def remarks(parting: Parting) -> Iterator[str]:
    first, *others = parting.differences
    if not _is_value(first) and (more := len(first.cells) - 1):
        yield ngettext(
            "There is {count:,} more wrong cell.", "There are {count:,} more wrong cells.", more
        ).format(count=more)
    if others:
        yield _("Also wrong: {parts}.").format(parts=", ".join(one.part or _("board") for one in others))
    if parting.step == 0:
        yield _("That is before any step, so check how the input is read and how the board is printed.")


def exhibit(runs: TwoRuns) -> list[str]:
    """The lines under `describe_runs`: both boards, or the reference's first as a model."""
    if runs.parting:
        first = runs.parting.differences[0]
        return [] if _is_value(first) else _side_by_side(first)
    return [] if runs.is_comparable else [excerpt(model(runs).encode(), first=24, last=0, width=WIDTH)]


def model(runs: TwoRuns) -> str:
    number, lines = runs.right.steps[0]
    return "\n".join([f"step {number}", *lines])


def _is_value(difference: Difference) -> bool:
    return difference.part != MAIN and len(difference.expected) == len(difference.found) == 1


def _side_by_side(difference: Difference) -> list[str]:
    """Of a large board, only the window around the first wrong cell."""
    boards, wrong = (difference.expected, difference.found), set(difference.cells)
    height, width = max(map(len, boards)), max(map(len, chain(*boards)))
    row, column = difference.cells[0]
    down = _window(row, height, MAX_BOARD_SIDE)
    bands = [[list(map(shortened, words)) for words in rows[down]] for rows in boards]
    pitch = max(map(columns, chain.from_iterable(chain(*bands)))) + 2
    across = _window(column, width, max(1, (WIDTH - 8) // 2 // pitch))
    windows = [[words[across] for words in band] for band in bands]

    def line(y: int, row: list[str]) -> str:
        words = (f"[{word}]" if (y, x) in wrong else f"{word} " for x, word in enumerate(row, across.start))
        return "".join(" " * (pitch - columns(word)) + word for word in words)

    lines = abreast(*([line(y, row) for y, row in enumerate(rows, down.start)] for rows in windows))
    if down.stop - down.start < height or across.stop - across.start < width:
        note = _("These start at row {row}, column {column}. --view shows the whole boards.")
        lines.append(f"    {note.format(row=down.start, column=across.start)}")
    return lines


def _window(middle: int, length: int, most: int) -> slice:
    start = max(0, min(middle - most // 2, length - most))
    return slice(start, start + most)
