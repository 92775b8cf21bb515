"""The marbles that do not fit in the spiral are kept."""

from gridwave.contest.workbook.reference import run_changed

run_changed(21611, {"[: len(cells)]": ""})
