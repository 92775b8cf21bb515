"""The goals are written into one grid, where a passenger's overwrites an earlier one on the same cell."""

from gridwave.contest.workbook.reference import run_changed

run_changed(
    19238,
    {
        "    show(0,": "    owners = {goal: start for start, goal in goals.items()}\n    show(0,",
        "if approach": "if owners[taxi] != start or approach",
    },
)
