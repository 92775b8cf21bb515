"""Only the lowest piece of a stack moves, as in the first new game, 17780."""

from gridwave.contest.workbook.reference import run_changed

run_changed(
    17837,
    {"stack = self.stacks[r][c]\n": "stack = self.stacks[r][c]\n        if stack[0] != piece: return 0\n"},
)
