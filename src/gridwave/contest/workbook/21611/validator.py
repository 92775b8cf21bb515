from gridwave.contest.workbook.reference import reference
from gridwave.contest.workbook.validation import Lines, require

with Lines() as lines:
    n, m = lines.numbers(N=(3, 49), M=(1, 100))
    require(n % 2 == 1, "N is odd")
    board = lines.grid(n, n, 0, 3)
    for _ in range(m):
        lines.numbers(d=(1, 4), s=(1, n // 2))
rules = reference(21611)
marbles = [board[r][c] for r, c in rules.spiral(n)]
require(board[n // 2][n // 2] == 0, "the centre has no marble")
require(0 not in marbles[: len(marbles) - marbles.count(0)], "the marbles fill the spiral from its start")
require(all(len(run) < 4 for run in rules.runs_of(marbles) if run[0]), "no four marbles in a run are equal")
