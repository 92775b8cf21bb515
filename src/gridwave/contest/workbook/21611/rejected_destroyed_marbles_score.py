"""The marbles that the blizzard destroys are scored too."""

from gridwave.contest.workbook.reference import run_changed

run_changed(21611, {"score += sum(spared)": "score += sum(marbles)"})
