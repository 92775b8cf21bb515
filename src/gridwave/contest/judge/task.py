"""What the judge needs of a problem: cases, their answers and a way to compare. The rest is optional."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeAlias

from numpy.typing import NDArray

from gridwave.formats.text import Note
from gridwave.grid.options import Progress
from gridwave.language import N_

if TYPE_CHECKING:
    from gridwave.contest.judge.printout import Printout
    from gridwave.contest.judge.trials import Deadline, Tester

# Opens a bar with a label, and gives its callback, or None where no bar is drawn.
ProgressBar: TypeAlias = Callable[[str], AbstractContextManager[Progress | None]]

# own: the user's. sample: the statement's. essential: one of the few that catch every known mistake.
# grown: made as large as a validator allows. offer: made while a failure is explained.
Phase = Literal["own", "sample", "essential", "fixed", "grown", "random", "largest", "offer"]
ALWAYS_RUN = ("own", "sample", "essential", "grown")


def no_bar(_label: str) -> AbstractContextManager[None]:
    return nullcontext()


class Case(Protocol):
    """One input. It is equal only to itself."""

    @property
    def name(self) -> str:
        """Fit for a part of a file's name."""

    @property
    def phase(self) -> Phase: ...

    @property
    def text(self) -> bytes: ...

    @property
    def expected(self) -> bytes:
        """A right output."""


class Schedule(NamedTuple):
    cases: Sequence[Case]  # in the order in which they run
    unmade: int = 0  # draws that there was no time for, which might have been new cases
    may_be_small: bool = False  # whether only a grown case is known to reach the problem's limits


class Ruling(NamedTuple):
    right: bool
    remark: str = ""  # why not, where a glance at the two outputs may not tell
    is_slip: bool = False  # whether the fault is in the printing, and not in the method


@dataclass(frozen=True)
class Shrinking:
    """A move offers cases like the given one, the boldest first. Only a smaller and legal one is tried."""

    moves: Sequence[Callable[[Any], Iterable[Case]]]
    size: Callable[[Any], tuple[object, ...]]  # no endless chain of sizes descends
    is_legal: Callable[[Any], bool] = lambda _case: True  # for a test too slow to make of every offer
    caveat: str = ""  # why the result may be far from the smallest


@dataclass(frozen=True)
class Diagnosis:
    """A known mistake that gives the program's output on every input that it was run on."""

    name: str
    summary: str  # completes "consistent with ..."
    hint: str


class Naming(Protocol):
    def __call__(
        self, tester: Tester, evidence: list[Any], seed: int, deadline: Deadline, tick: Callable[[], object]
    ) -> list[Diagnosis]:
        """The mistakes that fit the tester's trials, which it may add to: from `evidence` first."""


@dataclass(frozen=True)
class Timeline:
    """A problem whose answer comes of a board that changes step by step."""

    unit: str  # what one step is called
    settles: bool  # whether the last board stays as it is for ever
    boards: Callable[[Any], Iterator[NDArray[Any]] | None]  # of a case, from step 0; None if too many
    name_cell: Callable[[Sequence[int], Sequence[int]], str]  # given the cell and the board's shape


class Task(Protocol):
    """A method is given only the task's own cases. A fault of the task itself is an InputError."""

    name: str
    title: str = ""  # for a page
    seconds: float
    megabytes: int
    standard: str  # of C++, unless the user chooses
    files: Sequence[Path] = ()  # that it is made of
    time_hint: str = ""
    memory_hint: str = ""
    has_many_answers: bool = False  # whether `compare` may accept another output than the expected one

    shrinking: Shrinking
    naming: Naming | None = None
    timeline: Timeline | None = None
    # In place of a timeline: the boards that a reference prints for a case, if it prints any.
    printout: Callable[[Any], Printout] | None = None

    def plan(self, seed: int, seconds: float, enough: int | None = None) -> Schedule:
        """The cases of this seed, of which no two have one text.

        Making them may take `seconds`, and drawing may stop at `enough` random ones.
        """

    def ready_cases(self) -> Sequence[Case]:
        """The cases that begin every plan, and can run before the others are made."""
        return ()

    def short_plan(self, seed: int, seconds: float) -> Schedule:
        """For a program that has failed already: only the cases that it takes to explain that."""
        return self.plan(seed, seconds)

    def example(self) -> Case:
        """The first sample if there is one, and else any small case."""

    def own_case(self, data: bytes, name: str, note: Note) -> Case:
        """The case in a file of the user's, if it is legal."""

    def output_limit(self, case: Any) -> int:  # noqa: ANN401
        """In bytes."""

    def compare(self, case: Any, output: bytes) -> Ruling: ...  # noqa: ANN401

    def vouch_for(self, case: Any) -> None:  # noqa: ANN401
        """Make sure of the expected answer, before a program is blamed for another."""
        return

    def is_beyond_doubt(self, case: Any) -> bool:  # noqa: ANN401
        """Whether a program may be blamed for failing the case. If not, the case is dropped."""
        return True


def vouched_cases(task: Task, seed: int, most: int | None, bar: ProgressBar) -> Schedule:
    """The seed's cases, or at `most` so many. A fault in any answer is found before one is used."""
    plan = task.plan(seed, math.inf, most)
    cases = [case for case in plan.cases if task.is_beyond_doubt(case)]
    cases = _thinned(cases, most) if most else cases
    with bar(N_("Answering the cases")) as advance:
        for done, case in enumerate(cases, 1):
            task.vouch_for(case)
            if advance:
                advance(done, len(cases))
    return plan._replace(cases=cases)


def _thinned(cases: list[Case], most: int) -> list[Case]:
    """The largest and those that always run are kept first, then the rest of each phase at even steps."""
    ranks: dict[Case, tuple[bool, float]] = {}
    for phase in {case.phase for case in cases}:
        alike = [case for case in cases if case.phase == phase]
        # Van der Corput's sequence, of which every start is spread evenly.
        spread = sorted(range(len(alike)), key=lambda place: f"{place:032b}"[::-1])
        for turn, place in enumerate(range(len(alike)) if phase in ALWAYS_RUN else spread):
            ranks[alike[place]] = phase not in (*ALWAYS_RUN, "largest"), turn / len(alike)
    kept = set(sorted(cases, key=ranks.__getitem__)[:most])
    return [case for case in cases if case in kept]
