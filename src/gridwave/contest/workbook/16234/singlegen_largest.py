"""A 0 spreads along a winding corridor of 1s, one country a day, for over 1,200 days."""

from gridwave.contest.workbook.generation import write

turns = [[1] * 50, [100] * 49 + [1], [1] * 50, [1] + [100] * 49]
write([50, 1, 1], [0] + [1] * 49, *(turns * 13)[1:50])
