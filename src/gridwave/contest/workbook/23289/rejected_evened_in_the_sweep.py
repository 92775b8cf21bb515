"""Heat that has just flowed counts for the next pair of cells."""

from gridwave.contest.workbook.reference import run_changed

run_changed(23289, {"after = [row[:] for row in heat]": "after, passages = heat, sorted(passages)"})
