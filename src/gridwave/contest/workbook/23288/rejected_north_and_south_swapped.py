"""The net is read upside down, with 2 to the south."""

from gridwave.contest.workbook.reference import run_changed

run_changed(23288, {"(6, 3, 5)": "(6, 3, 2)"})
