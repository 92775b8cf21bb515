"""The shark leaves a smell also where it ate nothing."""

from gridwave.contest.workbook.reference import run_changed

run_changed(23290, {" if counts[cell]}": "}"})
