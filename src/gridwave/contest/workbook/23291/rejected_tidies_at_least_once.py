"""The difference is tested only after a tidying, so the answer is never 0."""

from gridwave.contest.workbook.reference import run_changed

run_changed(23291, {"min(bowls) > k:": "min(bowls) > k or step == 0:"})
