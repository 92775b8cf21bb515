"""The last number of a disc is not compared with its first."""

from gridwave.contest.workbook.reference import run_changed

run_changed(17822, {"(c + 1) % m": "c + 1", "if nr < n and": "if nr < n and nc < m and"})
