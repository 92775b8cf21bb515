"""The tank is tested only after the reward has been added."""

from gridwave.contest.workbook.reference import run_changed

run_changed(19238, {"approach + ride > fuel": "approach > fuel or ride == UNREACHED"})
