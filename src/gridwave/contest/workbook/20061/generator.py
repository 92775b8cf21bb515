"""With mostly one kind of domino, two lines often fill at once."""

from gridwave.contest.workbook.generation import Draw, write

draw = Draw()
n = draw.size(1, 50, 1000)
kinds = draw.choices([1, 2, 3], draw.choice([[1, 1, 1], [1, 6, 1], [1, 1, 6], [3, 1, 1]]), k=n)
write([n], *([kind, draw.randrange(4 - (kind == 3)), draw.randrange(4 - (kind == 2))] for kind in kinds))
