from gridwave.contest.workbook.validation import Lines, require

TURNS = {face + sign for face in "UDFBLR" for sign in "+-"}

with Lines() as lines:
    (tests,) = lines.numbers(T=(1, 100))
    for _ in range(tests):
        (n,) = lines.numbers(n=(1, 1000))
        require(TURNS.issuperset(lines.words(n)), "each turn is one of U, D, F, B, L and R, with + or -")
