"""The answer is only ever set inside the loop over the cameras, and there may be none."""

from gridwave.contest.workbook.reference import run_changed

run_changed(15683, {"print(min(map(len, unseen)))": "print(min(map(len, unseen)) if cameras else n * m)"})
