"""A smell is gone after one practice."""

from gridwave.contest.workbook.reference import run_changed

run_changed(23290, {"[set(), set()]": "[set()]"})
