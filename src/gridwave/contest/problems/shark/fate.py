"""What becomes of the sharks when the game goes on past its last second."""

from gridwave.contest.problems.base import Solution, format_answer
from gridwave.contest.problems.shark.puzzle import Sea, evidence
from gridwave.errors import UndecidedError
from gridwave.grid.options import Progress
from gridwave.language import _
from gridwave.swarm.fate import Alone, find_fate


def solution(sea: Sea, until: int, progress: Progress | None = None) -> Solution:
    """The second at which shark 1 is alone, or -1 with the cycle which proves that it never is."""
    fate = find_fate(sea.swarm(), until, progress)
    if fate is None:
        raise UndecidedError(
            _(
                "undecided after {until} seconds: shark 1 is not alone, and no state has repeated; "
                "a larger `until` may tell"
            ).format(until=until)
        )
    if isinstance(fate, Alone):
        return Solution((fate.time,), {**evidence(fate.swarm), "cycle": None})
    return Solution((-1,), {**evidence(fate.swarm), "cycle": {"start": fate.start, "period": fate.period}})


def describe(fate: Solution) -> str:
    cycle = fate.evidence["cycle"]
    if cycle is None:
        return format_answer(fate.answer)
    return f"never: a cycle starts at second {cycle['start']}, with period {cycle['period']}\n"
