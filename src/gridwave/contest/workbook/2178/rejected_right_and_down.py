"""The way is taken never to go up or left."""

from gridwave.contest.workbook.reference import run_changed

run_changed(2178, {"(-1, 0), (1, 0), (0, -1), (0, 1)": "(1, 0), (0, 1)"})
