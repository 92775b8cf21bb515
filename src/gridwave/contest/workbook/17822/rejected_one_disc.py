"""Only disc x turns, and not its multiples."""

from gridwave.contest.workbook.reference import run_changed

run_changed(17822, {"range(x - 1, n, x)": "[x - 1]"})
