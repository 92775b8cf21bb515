"""A pair is erased as soon as it is found, so a third equal neighbour stays."""

from gridwave.contest.workbook.reference import run_changed

run_changed(17822, {"equal |= {(r, c), (nr, nc)}": "equal.add((r, c)); discs[r][c] = discs[nr][nc] = ERASED"})
