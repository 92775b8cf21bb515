"""Where two heaters reach one cell, the later overwrites the earlier."""

from gridwave.contest.workbook.reference import run_changed

run_changed(23289, {"gain[nr][nc] += warmth": "gain[nr][nc] = warmth"})
