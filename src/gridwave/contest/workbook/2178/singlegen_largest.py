"""No walls, so that each cell has as many shortest ways as it can."""

print("100 100", *["1" * 100] * 100, sep="\n")
