"""A stack that grows from three to five does not end the game."""

from gridwave.contest.workbook.reference import run_changed

run_changed(17837, {">= 4": "== 4"})
