"""The cases that take too long to find for every check. ``make cases`` searches for them afresh.

Each problem's folder keeps them in exam/found.txt, one to a line: the problem, the part of its exam, the
case's name, and the input, deflated and in Base85. ``gridwave cases`` writes them out in full.
"""

import zlib
from base64 import b85decode, b85encode
from pathlib import Path

from gridwave.contest.problems import TABLE
from gridwave.contest.problems.base import AnyPuzzle, Problem, Puzzle
from gridwave.contest.problems.exam import Maker


def file_of(problem: str) -> Path:
    return Path(__file__).parent / TABLE[problem][1] / "exam" / "found.txt"


def as_line(problem: str, part: str, name: str, puzzle: Puzzle) -> str:
    return f"{problem} {part} {name} {b85encode(zlib.compress(puzzle.text().encode(), 9)).decode()}\n"


def found(problem: Problem[AnyPuzzle], part: str) -> Maker[AnyPuzzle]:
    lines = [line.split() for line in file_of(problem.name).read_text(encoding="ascii").splitlines()]
    return lambda _random: (
        (name, problem.read(zlib.decompress(b85decode(packed))))
        for *place, name, packed in lines
        if place == [problem.name, part]
    )
