"""Each country is compared with the first of the union, and not with its neighbour."""

from gridwave.contest.workbook.reference import run_changed

run_changed(16234, {"abs(people[r][c] -": "abs(people[start[0]][start[1]] -"})
