"""The ice outlasts 1,000 storms, in a lump too large for Python's default recursion."""

from gridwave.contest.workbook.generation import Draw, write

draw = Draw()
write([6, 1000], *draw.grid(64, 64, range(90, 101)), draw.choices(range(7), k=1000))
