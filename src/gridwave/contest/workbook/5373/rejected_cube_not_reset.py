"""Each test starts from the cube that the last one left."""

from gridwave.contest.workbook.reference import run_changed

run_changed(5373, {"step = 0": "step, cube = 0, solved()", "        cube = solved()\n": ""})
