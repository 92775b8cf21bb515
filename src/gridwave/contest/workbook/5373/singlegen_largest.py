from gridwave.contest.workbook.generation import Draw, write

draw = Draw()
write([100])
for _ in range(100):
    write([1000], draw.choices([face + sign for face in "UDFBLR" for sign in "+-"], k=1000))
