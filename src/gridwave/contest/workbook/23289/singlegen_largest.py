"""Heaters on all but one row blow for 100 rounds, since a watched corner is walled in."""

from gridwave.contest.workbook.generation import write

write([20, 20, 1000], [5] * 20, *[[1] * 10 + [2] * 10] * 19, [2], [1, 1, 1], [2, 1, 0])
