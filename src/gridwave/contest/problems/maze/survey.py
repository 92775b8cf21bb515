"""The counts of `survey_stacks`, as a solution and as a histogram."""

from gridwave.contest.problems.base import Solution
from gridwave.contest.problems.maze.puzzle import Maze
from gridwave.grid.options import Progress
from gridwave.stacks import survey_stacks

BAR_WIDTH = 50


def solution(maze: Maze, progress: Progress | None = None) -> Solution:
    counts = survey_stacks(maze.plates, progress=progress)
    shortest = min((length for length in counts if length is not None), default=-1)
    survey = [{"length": length, "stacks": stacks} for length, stacks in counts.items()]
    return Solution((shortest,), {"survey": survey})


def describe(survey: Solution) -> str:
    """A line for each length. The stacks with no way through get no bar, which would dwarf the others."""
    counts = {row["length"]: row["stacks"] for row in survey.evidence["survey"]}
    total = sum(counts.values())
    tallest = max((stacks for length, stacks in counts.items() if length is not None), default=1)
    rows: list[tuple[object, object, str]] = [("length", "stacks", "")]
    for length, stacks in counts.items():
        if length is None:
            rows.append(("none", stacks, ""))
        else:
            rows.append((length, stacks, "#" * max(1, BAR_WIDTH * stacks // tallest)))
    rows.append(("total", total, ""))
    width = max(len("stacks"), len(str(total)))
    return "".join(f"{label:>6}  {count:>{width}}  {bar}".rstrip() + "\n" for label, count, bar in rows)
