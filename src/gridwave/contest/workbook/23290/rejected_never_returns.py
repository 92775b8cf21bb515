"""The shark's search marks its cells, so it never enters one twice."""

from gridwave.contest.workbook.reference import run_changed

run_changed(23290, {"if GRID.issuperset(way):": "if GRID.issuperset(way) and len(set(way[1:])) == 3:"})
