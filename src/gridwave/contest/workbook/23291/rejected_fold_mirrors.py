"""The left half is mirrored, but not turned upside down."""

from gridwave.contest.workbook.reference import run_changed

run_changed(23291, {"pile[half - 1 - i][::-1]": "pile[half - 1 - i]"})
