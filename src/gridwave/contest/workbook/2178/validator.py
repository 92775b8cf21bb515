from gridwave.contest.workbook.reference import reference
from gridwave.contest.workbook.validation import Lines, require

with Lines() as lines:
    n, m = lines.numbers(N=(2, 100), M=(2, 100))
    maze = [lines.words(1)[0] for _ in range(n)]
require(all(len(row) == m and not row.strip("01") for row in maze), "each row is M digits, 0 or 1")
require(maze[0][0] == "1" and reference(2178).search(maze), "there is a way from (1, 1) to (N, M)")
