"""At an edge the die moves back, but its faces roll in the old direction."""

from gridwave.contest.workbook.reference import run_changed

run_changed(
    23288,
    {
        "        dr, dc = DIRECTIONS[direction]\n": "        dr, dc = DIRECTIONS[old := direction]\n",
        "roll(die, direction)": "roll(die, old)",
    },
)
