"""Only the first of the emptiest bowls gets a fish."""

from gridwave.contest.workbook.reference import run_changed

run_changed(23291, {"fewest = min(bowls)": "bowls[bowls.index(min(bowls))] += 1", " + (fish == fewest)": ""})
