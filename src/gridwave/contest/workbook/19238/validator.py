from gridwave.contest.workbook.validation import Lines, require

with Lines() as lines:
    n, m, _fuel = lines.numbers(N=(2, 20), M=(1, 400), fuel=(1, 500_000))
    city = lines.grid(n, n, 0, 1)
    taxi = lines.numbers(row=(1, n), column=(1, n))
    rides = lines.grid(m, 4, 1, n, "a row or a column")
cells = [taxi, *(ride[:2] for ride in rides), *(ride[2:] for ride in rides)]
require(all(city[r - 1][c - 1] == 0 for r, c in cells), "the taxi, the starts and the goals are not on walls")
require(len({(r, c) for r, c, _, _ in rides}) == m, "no two passengers start on one cell")
require(all(ride[:2] != ride[2:] for ride in rides), "each passenger's goal differs from their start")
