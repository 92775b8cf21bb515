from gridwave.contest.workbook.generation import Draw, write

draw = Draw()
kinds = draw.choices([1, 2, 3], k=10_000)
write([10_000], *([kind, draw.randrange(4 - (kind == 3)), draw.randrange(4 - (kind == 2))] for kind in kinds))
