"""The marbles close up after each run, so a run that was about to explode takes its new neighbours along."""

from gridwave.contest.workbook.reference import run_changed

run_changed(
    21611,
    {
        "in runs_of(marbles) if len(run) < 4": "in runs if not long or run is not long[0]",
        "while True:": "while True:\n        runs = runs_of(marbles)",
        "        left = [": "        long = [run for run in runs if len(run) >= 4]\n        left = [",
    },
)
