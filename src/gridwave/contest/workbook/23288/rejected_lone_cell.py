"""The search does not count its first cell unless a neighbour finds it again."""

from gridwave.contest.workbook.reference import run_changed

run_changed(23288, {"return len(cells)": "return len(cells) if len(cells) > 1 else 0"})
