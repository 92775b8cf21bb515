"""The marbles that close up after an explosion are not tested again."""

from gridwave.contest.workbook.reference import run_changed

run_changed(21611, {"        marbles = left\n": "        return left\n"})
