"""What every problem offers. A problem is the question; a puzzle is one input to it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from gridwave.contest.integers import Reader
from gridwave.contest.problems import TABLE
from gridwave.errors import InputError
from gridwave.formats.text import Note
from gridwave.language import N_, _

Answer: TypeAlias = tuple[int, ...]
Board: TypeAlias = NDArray[np.signedinteger[Any]]

MAX_CELLS = 100_000_000
MAX_STEP_CELLS = 10_000_000  # over all the boards of `steps`

PLANE_AXES = (N_("row"), N_("column"))
_PLACES = {"layer": N_("layer {n}"), "row": N_("row {n}"), "column": N_("column {n}")}


@dataclass(frozen=True, eq=False)
class Solution:
    """An answer, and the facts behind it as JSON values. Cells are in NumPy order and count from 0."""

    answer: Answer
    evidence: dict[str, Any]


class Puzzle(ABC):
    """One input. It trusts its fields: reading is what checks them."""

    @abstractmethod
    def text(self) -> str:
        """The input as the judge writes it."""

    @abstractmethod
    def broken_limit(self) -> str | None:
        """The first of the contest's limits that the input breaks, if there is one."""

    def answer(self) -> Answer:
        """The numbers that the judge expects, which a problem may find more quickly without the evidence."""
        return self.solve().answer

    @abstractmethod
    def solve(self) -> Solution:
        """The answer with its evidence."""

    @abstractmethod
    def boards(self) -> Iterator[Board]:
        """The board at each time from 0, in the input's own shape and numbers."""

    @abstractmethod
    def steps(self) -> Iterator[str]:
        """The boards as text. Too many are refused before the first is given."""


AnyPuzzle = TypeVar("AnyPuzzle", bound=Puzzle)


@dataclass(frozen=True, eq=False)
class Problem(Generic[AnyPuzzle]):
    """A problem's format, and the time and memory that the contest allows for it."""

    name: str
    seconds: float
    megabytes: int
    layout: str  # what an input holds, marked with N_
    example: str
    parse: Callable[[Reader], AnyPuzzle]

    @property
    def number(self) -> int:
        return TABLE[self.name][0]

    def read(self, data: bytes | str, note: Note | None = None) -> AnyPuzzle:
        """The puzzle in this text, however it was saved. `note` is told of anything that was passed over."""
        return self.parse(Reader(data.encode() if isinstance(data, str) else data, note))

    def part(self, module: str) -> Any:  # noqa: ANN401
        """What `make(problem)` gives in this module of the problem's folder, which `solve` never loads."""
        return import_module(f"{__package__}.{TABLE[self.name][1]}.{module}").make(self)


def check_cell_count(reader: Reader, cells: int) -> None:
    if cells > MAX_CELLS:
        message = _("found a header that claims {cells:,} cells, expected at most {most:,}")
        raise reader.header_error(message.format(cells=cells, most=MAX_CELLS))


def outside(name: str, value: int, low: int, high: int, **fields: int) -> str | None:
    """The sentence for `broken_limit`, if the value is outside its range. `name` is marked with N_."""
    if low <= value <= high:
        return None
    message = _("{name} must be from {low:,} to {high:,}, found {value:,}")
    return message.format(name=_(name).format(**fields), low=low, high=high, value=value)


def check_contest_limits(puzzle: Puzzle) -> None:
    if broken := puzzle.broken_limit():
        raise InputError(_("outside the contest's limits: {limit}").format(limit=broken))


def first_cell(mask: NDArray[np.bool_]) -> list[int]:
    """The coordinates of the first true cell."""
    return [int(x) for x in np.unravel_index(int(mask.argmax()), mask.shape)]


def name_cell(cell: Sequence[int], shape: Sequence[int], axes: Sequence[str] = PLANE_AXES) -> str:
    """As a replay names it: from 0, on the axes longer than 1, made up to two by the last of the others."""
    short, long = ([axis for axis, side in enumerate(shape) if (side > 1) == kind] for kind in (False, True))
    named = sorted((short + long)[-max(2, len(long)) :])
    if len(axes[0]) == 1:
        return " ".join(f"{axes[axis]}={cell[axis]}" for axis in named)
    return ", ".join(_(_PLACES[axes[axis]]).format(n=cell[axis]) for axis in named)


def format_answer(answer: Answer) -> str:
    return "".join(f"{number}\n" for number in answer)


def format_json(problem: str, solution: Solution) -> str:
    import json

    answer = solution.answer[0] if len(solution.answer) == 1 else solution.answer
    return json.dumps({"problem": problem, "answer": answer, "evidence": solution.evidence}) + "\n"


def format_rows(board: Board) -> str:
    """One line for each run along the last axis."""
    low, high = int(board.min()), int(board.max())
    # Each value's word is padded with NULs to one width, so that a look-up writes all the text at once.
    words = np.array([b"%d " % value for value in range(low, high + 1)])
    line_ends = np.array([b"%d\n" % value for value in range(low, high + 1)])
    rows = np.subtract(board, low, dtype=np.int32).reshape(-1, board.shape[-1])
    text = words[rows]
    text[:, -1] = line_ends[rows[:, -1]]
    return text.tobytes().replace(b"\0", b"").decode()


def format_steps(boards: Iterable[Board]) -> Iterator[str]:
    for time, board in enumerate(boards):
        yield f"step {time}\n{format_rows(board)}"


def check_step_count(boards: int, cells: int) -> None:
    if boards * cells > MAX_STEP_CELLS:
        raise InputError(
            _(
                "`steps` prints at most {most:,} cells, and this needs more, at {cells:,} a step: "
                "try a smaller input, or `json`"
            ).format(most=MAX_STEP_CELLS, cells=cells)
        )
