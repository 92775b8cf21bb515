"""Only the far edges are tested, and in Python the index -1 is the other side of the maze."""

from gridwave.contest.workbook.reference import run_changed

run_changed(2178, {"0 <= nr < n and 0 <= nc < m": "-n <= nr < n and -m <= nc < m"})
