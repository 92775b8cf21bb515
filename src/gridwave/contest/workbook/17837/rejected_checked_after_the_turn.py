"""The stacks are measured only after all the pieces have moved, when a tall one may have parted again."""

from gridwave.contest.workbook.reference import run_changed

run_changed(
    17837,
    {
        "if is_over:": "if any(len(stack) >= 4 for row in game.stacks for stack in row):",
        "any(game.move(piece) >= 4": "list(game.move(piece)",
    },
)
