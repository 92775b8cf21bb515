"""The tornado turns up where it should turn down."""

from gridwave.contest.workbook.reference import run_changed

run_changed(20057, {"dr, dc = -dc, dr": "dr, dc = dc, -dr"})
