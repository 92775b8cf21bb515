"""The first marble is read without asking whether there is one."""

from gridwave.contest.workbook.reference import run_changed

run_changed(21611, {"    return [list(run)": "    marbles[0]\n    return [list(run)"})
