from gridwave.contest.workbook.generation import write

write([100, 0], [1] * 50 + [10_000] * 50)
