from gridwave.contest.workbook.generation import Draw, write

draw = Draw()
tests = draw.randint(1, 3)
write([tests])
for _ in range(tests):
    n = draw.size(1, 12, 1000)
    write([n], (draw.choice("UDFBLR") + draw.choice("+-") for _ in range(n)))
