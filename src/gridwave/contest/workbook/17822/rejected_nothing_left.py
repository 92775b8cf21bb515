"""The mean is taken when no number is left, which divides by zero."""

from gridwave.contest.workbook.reference import run_changed

run_changed(17822, {"if not left:": "if False:"})
