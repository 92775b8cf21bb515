"""One corridor of about 5,000 cells."""

turns = ["1" * 100, "0" * 99 + "1", "1" * 100, "1" + "0" * 99]
print("100 100", *(turns * 25)[:-1], "1" * 100, sep="\n")
