"""What a run found, as lines of text or as one JSON object."""

import math
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from gridwave.cli.masks.places import spell
from gridwave.cli.masks.question import Question, Reach
from gridwave.cli.masks.request import Face
from gridwave.formats.lazy import Shape, sides


@dataclass
class Summary:
    """Each finding is added once, in words and as JSON, so that the two cannot drift apart."""

    lines: list[tuple[str, str]] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)
    negative: bool = False  # no path, or a scenario that does not match

    def add(self, heading: str, words: str, **facts: object) -> None:
        self.lines.append((heading, words))
        self.facts.update(facts)

    def amount(self, value: float) -> str:
        return f"{number(value)} {self.facts['unit'] or ''}".rstrip()

    def text(self) -> str:
        return "\n".join(f"{heading:10}{words}" for heading, words in self.lines)


def grid_summary(shape: Shape, rule: str, passable: int, unit: str | None) -> Summary:
    summary, size = Summary(), math.prod(shape)
    summary.add("grid", f"{sides(shape)}, {size:,} cells", shape=list(shape))
    summary.add("rule", f"passable: {rule}", rule=rule)
    words = f"{passable:,} cells, {percent(passable, size)} of the grid"
    summary.add("passable", words, passable=passable, passable_fraction=passable / size, unit=unit)
    return summary


def add_reach(summary: Summary, question: Question, reach: Reach) -> None:
    inputs, passable = question.inputs, summary.facts["passable"]
    measure = "labels" if inputs.labels else "steps" if question.counts_steps else "time"
    words = f"{reach.cells:,} cells, {percent(reach.cells, passable)} of the passable ones"
    summary.add("reached", words, reached=reach.cells, reached_fraction=reach.cells / max(passable, 1))
    if reach.farthest is None:
        summary.add("farthest", "none: no source is on a passable cell", farthest=None, measure=measure)
        return
    if question.counts_steps:
        far = counted(int(reach.distance), "step")
    else:
        far = f"{'travel time' if inputs.request.is_timed else 'length'} {summary.amount(reach.distance)}"
    where, farthest = spell(reach.farthest), {"cell": list(reach.farthest), "distance": reach.distance}
    if inputs.request.world:
        farthest["point"] = point = inputs.required_geometry().point(reach.farthest).tolist()
        where = f"{spell(point)} (cell {where})"
    summary.add("farthest", f"{far}, at {where}", farthest=farthest, measure=measure)


def add_goal_face(summary: Summary, face: Face, distances: NDArray[Any], straight: float | None) -> None:
    """`straight` is the length of the face's axis, or None where there is no tortuosity."""
    reached = distances[(distances >= 0) & (distances < math.inf)]
    facts: dict[str, Any] = {
        "reached": reached.size,
        **dict.fromkeys(("least", "mean", "largest", "tortuosity")),
    }
    words = f"{face}, not reached"
    if reached.size:
        least, mean, largest = reached.min().item(), float(reached.mean()), reached.max().item()
        facts.update(least=least, mean=mean, largest=largest)
        words = (
            f"{face}, {counted(reached.size, 'cell')} reached: least {summary.amount(least)}, "
            f"mean {summary.amount(mean)}, largest {summary.amount(largest)}"
        )
    summary.add("goal face", words, goal_face=facts)
    if reached.size and straight:
        facts["tortuosity"] = facts["mean"] / straight
        summary.add("", f"tortuosity {facts['tortuosity']:.6g}")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def percent(part: int, whole: int) -> str:
    """0% and 100% mean none and all, and are never the work of rounding."""
    if part in (0, whole):
        return "100%" if part else "0%"
    share = 100 * part / whole
    return "under 0.1%" if share < 0.1 else "over 99.9%" if share > 99.9 else f"{share:.1f}%"


def number(value: float) -> str:
    return f"{value:.10g}"
