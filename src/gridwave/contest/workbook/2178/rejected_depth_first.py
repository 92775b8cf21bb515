"""A stack finds a way, but not the shortest."""

from gridwave.contest.workbook.reference import run_changed

run_changed(2178, {"queue.popleft()": "queue.pop()"})
