"""Read the boards that any program prints. They may hold any words, be ragged, and change their shape.

step 3          a heading
0 1 0           the rows of the main board
2 0 0
fuel: 12        a named part of one line
smell:          a named part with rows of its own
0 0 2
"""

import re
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple, TypeAlias

from gridwave.contest.judge.running.runner import STEPS_VARIABLE
from gridwave.contest.judge.running.runs import Program, Run
from gridwave.contest.judge.showing import decoded
from gridwave.errors import InputError
from gridwave.language import _

MAX_OUTPUT = 2**24  # bytes
MAIN = ""  # the name of the part that has none

HEADING = r"(?im)^[ \t]*step[ \t]*(\d{1,9}):?[ \t\r]*$"
_NAME = re.compile(r"([^\W\d][\w -]{0,39}):(?:\s|$)")
_LIST = re.compile(r"\[[^][()]*\]")

Rows: TypeAlias = list[list[str]]


class Step(NamedTuple):
    number: int
    lines: list[str]  # stripped, and none is blank

    def parts(self) -> dict[str, Rows]:
        parts: dict[str, Rows] = {}
        current = MAIN
        for line in self.lines:
            if not (named := _NAME.match(line)):
                parts.setdefault(current, []).append(_cells(line))
            elif rest := line[named.end() :].strip():
                parts[named[1].strip()], current = [_cells(rest)], MAIN
            else:
                current = named[1].strip()
                parts[current] = []
        return parts


@dataclass(frozen=True)
class Printout:
    steps: list[Step]
    is_whole: bool = True  # whether the program was heard to its end


def _cells(line: str) -> list[str]:
    """A row may also be a list, as ``print(row)`` writes it."""
    return (re.sub(r"[][,']", " ", line) if _LIST.fullmatch(line) else line).split()


def _lines(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.split("\n"))))


def _headed(text: str) -> list[Step]:
    pieces = re.split(HEADING, text)[1:]
    return [Step(int(number), _lines(body)) for number, body in zip(pieces[::2], pieces[1::2], strict=True)]


def asked_for_boards(program: Program) -> Program:
    return replace(program.printing(MAX_OUTPUT), environment=program.environment | {STEPS_VARIABLE: "1"})


def of_run(run: Run, answer: bytes) -> Printout:
    """The boards in a run's output. `answer` is what the program prints when it is not asked for them."""
    steps = _headed(decoded(run.output))
    sizes = [sum(len(line.split()) for line in step.lines) for step in steps[-2:]]
    if steps and (run.stop or (run.status and sizes[-1] < sizes[0])):  # the last board was cut short
        steps.pop()
    if re.search(HEADING, decoded(answer)):  # it prints its boards unasked
        _take_likely_answer(steps)
    else:
        _take_answer(steps, _lines(decoded(answer)))
    return Printout(steps, run.ended_well)


def of_file(text: str) -> tuple[list[Step], str]:
    """The boards in a file, and the answer that seems to follow them.

    With no headings, blank lines part the boards. Rows such as ``..#.`` are read letter by letter.
    """
    check_size(_("characters"), len(text), MAX_OUTPUT)
    steps = _headed(text)
    if not steps:
        blocks = filter(None, map(_lines, re.split(r"\n\s*\n", text)))
        steps = [Step(number, lines) for number, lines in enumerate(blocks)]
    answer = _take_likely_answer(steps)
    steps = [step for step in steps if step.lines]
    if not steps:
        raise InputError(_('found no boards, expected rows of cells under lines such as "step 0"'))
    if all(map(_is_unspaced, steps)):
        for step in steps:
            step.lines[:] = (line if _NAME.match(line) else " ".join(line) for line in step.lines)
    return steps, "\n".join(answer)


def check_size(things: str, found: int, most: int) -> None:
    if found > most:
        message = _("too large to replay: found {found:,} {things}, expected at most {most:,}")
        raise InputError(message.format(found=found, things=things, most=most))


def _is_unspaced(step: Step) -> bool:
    rows = [line for line in step.lines if not _NAME.match(line)]
    return len(rows) > 1 and all(_cells(row) == [row] and len(row) == len(rows[0]) for row in rows)


def _take_answer(steps: list[Step], answer: list[str]) -> None:
    """A problem with several tests in one input answers each after its last board."""
    for step in reversed(steps):
        while answer and step.lines and step.lines[-1].split() == answer[-1].split():
            step.lines.pop()
            answer.pop()


def _take_likely_answer(steps: list[Step]) -> list[str]:
    """Take off the lines of one word that end the last step, beyond those that end the step before."""

    def lone_words(step: Step) -> int:
        return len(list(takewhile(lambda line: len(line.split()) == 1, reversed(step.lines))))

    if not steps:
        return []
    lines = steps[-1].lines
    extra = lone_words(steps[-1]) - sum(map(lone_words, steps[-2:-1]))
    if extra <= 0 or (len(steps) == 1 and extra == len(lines)):
        return []
    answer, lines[-extra:] = lines[-extra:], []
    return answer
