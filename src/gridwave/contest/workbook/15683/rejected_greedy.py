"""Each camera in turn takes the direction that is best for the moment."""

from gridwave.contest.workbook.reference import run_changed

run_changed(
    15683,
    {"        show(step,": "        unseen = {min(sorted(unseen, key=sorted), key=len)}\n        show(step,"},
)
