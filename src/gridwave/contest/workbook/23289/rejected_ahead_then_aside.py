"""The walls are tested as if slanting wind went ahead first, and then to the side."""

from gridwave.contest.workbook.reference import run_changed

run_changed(
    23289,
    {
        "starts = front | {side": "front = front | {side",
        "        front = {(r + dr, c + dc) for r, c in starts if": "        # ",
        "        sides = [": "        ahead = [((r, c), (r + dr, c + dc)) for r, c in front]\n"
        "        front = {to for cell, to in ahead if (cell, to) in passages}\n"
        "        sides = [",
    },
)
