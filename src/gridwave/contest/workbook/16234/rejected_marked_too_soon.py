"""A country is marked as soon as it is looked at, so it cannot join by another border."""

from gridwave.contest.workbook.reference import run_changed

run_changed(
    16234, {"                continue\n": "                continue\n            taken.add((nr, nc))\n"}
)
