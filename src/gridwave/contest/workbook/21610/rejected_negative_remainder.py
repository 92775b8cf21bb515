"""Adding N once does not make a long move positive, and the remainder of C or Java is then negative."""

from gridwave.contest.workbook.reference import run_changed

run_changed(21610, {"(r + dr * distance) % n": "abs(r + dr * distance + n) % n"})
