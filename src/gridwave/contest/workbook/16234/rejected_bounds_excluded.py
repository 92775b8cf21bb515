"""A difference of exactly R keeps the border shut."""

from gridwave.contest.workbook.reference import run_changed

run_changed(16234, {"<= high:": "< high:"})
