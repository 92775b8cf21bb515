"""A lump's first cell is counted only when a neighbour finds it again, so a lone cell counts as 0."""

from gridwave.contest.workbook.reference import run_changed

run_changed(20058, {"max(largest, len(lump))": "max(largest, len(lump) if len(lump) > 1 else 0)"})
