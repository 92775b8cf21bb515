"""A run is tested when a different marble follows it, so the last run never explodes."""

from gridwave.contest.workbook.reference import run_changed

run_changed(
    21611,
    {
        "in runs_of(marbles) if": "in runs if run is runs[-1] or",
        "while True:": "while True:\n        runs = runs_of(marbles)",
    },
)
