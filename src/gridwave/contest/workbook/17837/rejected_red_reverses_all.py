"""A red cell also reverses the pieces that were already on it."""

from gridwave.contest.workbook.reference import run_changed

run_changed(
    17837, {"carried.reverse()": "carried, self.stacks[nr][nc] = (self.stacks[nr][nc] + carried)[::-1], []"}
)
