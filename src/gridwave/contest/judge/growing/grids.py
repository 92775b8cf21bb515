"""Large grids that keep what all the small ones have in common: a border, their corners, one start.

open        full        winding     scattered
S.....      S#####      S.....      S.#...
......      ######      #####.      ...#.#
......      ######      ......      #.....
......      ######      .#####      ..#.#.
.....E      #####E      .....E      .#...E
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Cells: TypeAlias = NDArray[Any]

PATTERNS = ("winding", "open", "full", "scattered", "winding-inverse")
MOST_SYMBOLS = 12  # a table with more holds quantities, and is no map
MOST_MARKS = 10  # of one symbol
SCATTERED_SHARE = 0.25  # of walls, at which a way across is still likely


def _border(height: int, width: int) -> Cells:
    inside = np.zeros((height, width), np.bool_)
    inside[1:-1, 1:-1] = True
    return ~inside


# The cells that a problem may fix, as an index for a grid of a given height and width.
REGIONS: dict[str, Callable[[int, int], Any]] = {
    "border": _border,
    "diagonal": lambda height, width: np.eye(height, width, dtype=np.bool_),
    "first": lambda _height, _width: (0, 0),
    "last": lambda _height, _width: (-1, -1),
    "top right": lambda _height, _width: (0, -1),
    "bottom left": lambda _height, _width: (-1, 0),
}


@dataclass(frozen=True)
class Grid:
    examples: dict[int, Cells]
    fixed: dict[str, str]  # the symbol of each region that has only one
    is_symmetric: bool
    marks: dict[str, int]  # the symbols of which every example has the same number
    symbols: list[str]  # the others: the floor, the wall, and then the rest

    @property
    def is_map(self) -> bool:
        return 0 < len(self.symbols) <= MOST_SYMBOLS

    def tiled(self, example: int, height: int, width: int) -> Cells:
        """The example, repeated."""
        tile = self.examples.get(example, next(iter(self.examples.values())))
        if "border" in self.fixed and min(tile.shape) > 2:
            tile = np.roll(tile[1:-1, 1:-1], (1, 1), (0, 1))
        return tile.take(range(height), 0, mode="wrap").take(range(width), 1, mode="wrap")

    def drawn(self, pattern: str, height: int, width: int, random: np.random.Generator) -> Cells:
        """A pattern of floor and wall, inside the border if there is one."""
        margin = int("border" in self.fixed and min(height, width) > 2)
        walls = np.full((height - 2 * margin, width - 2 * margin), pattern == "full")
        if pattern.startswith("winding"):
            walls[1:-1:2] = True
            walls[1::4, -1] = walls[3::4, 0] = False
            walls ^= pattern == "winding-inverse"
        elif pattern == "scattered":
            walls = random.random(walls.shape) < SCATTERED_SHARE
        floor, wall = (self.symbols * 2)[:2]
        return np.where(np.pad(walls, margin), wall, floor)

    def made_legal(self, cells: Cells, example: int, is_pattern: bool) -> Cells:
        """With the fixed regions and the marks in place. A pattern also gets a few of each further symbol."""
        marks = dict(self.marks)
        if is_pattern and example in self.examples:
            few = Counter(self.examples[example].ravel().tolist())
            marks |= {symbol: min(few[symbol], MOST_MARKS) for symbol in self.symbols[2:]}
        cells = cells.astype(object)
        for symbol in self.marks if self.symbols else ():
            cells[cells.astype(str) == symbol] = self.symbols[0]
        if self.is_symmetric and cells.shape[0] == cells.shape[1]:
            cells = np.where(np.tri(len(cells), dtype=np.bool_), cells.T, cells)
        is_free = np.ones(cells.shape, np.bool_)
        for region, symbol in self.fixed.items():
            index = REGIONS[region](*cells.shape)
            cells[index], is_free[index] = symbol, False
            marks.pop(symbol, None)
        placed = [symbol for symbol, count in marks.items() for _mark in range(count)]
        if placed and (free := np.flatnonzero(is_free)).size:  # as far apart as they can be
            cells.flat[free[np.linspace(0, free.size - 1, len(placed)).astype(np.intp)]] = placed
        return cells


def learn_grid(blocks: Sequence[tuple[int, list[list[str]]]]) -> Grid | None:
    """What the blocks have in common, if all are rectangles. Each comes with the number of its example."""
    blocks = [(example, rows) for example, rows in blocks if rows and rows[0]]
    if not blocks or any(len(row) != len(rows[0]) for _example, rows in blocks for row in rows):
        return None
    grids = [np.array(rows) for _example, rows in blocks]
    fixed = {}
    for region, index in REGIONS.items():
        found = {symbol for grid in grids for symbol in np.ravel(grid[index(*grid.shape)]).tolist()}
        if len(found) == 1:
            fixed[region] = found.pop()
    counts = [Counter(grid.ravel().tolist()) for grid in grids]
    total = sum(counts, Counter[str]())
    marks = {
        symbol: count
        for symbol, count in counts[0].items()
        if count <= MOST_MARKS
        and all(other[symbol] == count for other in counts)
        and len(total) <= MOST_SYMBOLS
    }
    symbols = [symbol for symbol, _count in total.most_common() if symbol not in marks]
    start = None if "border" in fixed else fixed.get("first")
    # Of the two commonest, the floor is the one at the start, or else not on the border, or else "." or "0".
    symbols[:2] = sorted(
        symbols[:2], key=lambda one: (one != start, one == fixed.get("border"), one not in ".0")
    )
    is_symmetric = all(np.array_equal(grid, grid.T) for grid in grids)
    examples = {example: grid for (example, _rows), grid in zip(blocks, grids, strict=True)}
    return Grid(examples, fixed, is_symmetric, marks, symbols)
