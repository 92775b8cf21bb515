"""Walls stop the wind, but not the evening out."""

from gridwave.contest.workbook.reference import run_changed

run_changed(23289, {"even_out(heat, passages)": "even_out(heat, passages_of(rows, columns, []))"})
