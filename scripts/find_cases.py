"""Search for the cases that the judge keeps in exam/found.txt: ``python -m scripts.find_cases [FOLDER]``.

Run it after adding a mistake, or a variant of one, that the first cases do not show.
"""

import math
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import optimize

from gridwave.contest.problems import TABLE, find
from gridwave.contest.problems.base import Puzzle
from gridwave.contest.problems.exam import Exam, Random
from gridwave.contest.problems.found import as_line, file_of
from gridwave.contest.problems.maze.exam.cases import SHAPE, shuffled
from gridwave.contest.problems.maze.puzzle import Maze
from gridwave.contest.problems.shark.exam.cases import LARGEST_SIDE, LONGEST_SCENT, placed
from gridwave.contest.problems.shark.puzzle import Sea

Found: TypeAlias = tuple[str, str, Puzzle]  # the part of the exam, a name, and the input

DRAWS = {"tomato": 1500, "cheese": 1000, "maze": 30, "shark": 150}
SMALL_TEXT = 400  # characters. A first case is the one that a learner is most likely to see
LONGEST_WALK = 48
TEMPERATURE = 0.4
TRIES_IN_A_RUN = 30_000


def first_cases(exam: Exam[Any], pool: list[Puzzle], given: list[Puzzle]) -> list[Puzzle]:
    """Greedy set cover: a few of the pool that show every variant which the `given` cases do not."""
    variants = [variant for mistake in exam.mistakes for variant in mistake.variants]

    def shown_by(puzzle: Puzzle) -> set[int]:
        right = puzzle.answer()
        return {index for index, variant in enumerate(variants) if variant.answer(puzzle) != right}

    shown = {puzzle: shown_by(puzzle) for puzzle in sorted(pool, key=exam.complexity)}
    left = set().union(*shown.values())
    if missed := set(range(len(variants))).difference(left, *map(shown_by, given)):
        sys.exit(f"no case shows {variants[min(missed)]}: draw more, or construct one")
    chosen = []
    while left:
        chosen.append(max(shown, key=lambda puzzle: len(shown[puzzle] & left)))
        left -= shown[chosen[-1]]
    return sorted(chosen, key=exam.complexity)


def long_walks(random: Random) -> Iterator[Found]:
    """A maze for every answer up to `LONGEST_WALK`. A walk through the cube has an even length."""
    wanted, mazes = set(range(14, LONGEST_WALK + 1, 2)), {}
    while not wanted <= mazes.keys():
        for length, maze in islice(_annealed(random), TRIES_IN_A_RUN):
            mazes[length] = maze
            if wanted <= mazes.keys():
                break
    for length in sorted(wanted):
        yield "rare", f"walk-of-{length}", shuffled(mazes[length].plates, random)


def _annealed(random: Random) -> Iterator[tuple[int, Maze]]:
    """Simulated annealing towards a long answer. The plates are kept as a best stack has them."""
    maze, length, path = Maze(np.ones(SHAPE, np.int8)), 0, np.zeros((1, 3), int)
    while True:
        plates = maze.plates.copy()
        if random.random() < 0.5:  # block the walk, and open cells nearby for a detour
            cell = random.choice(path)
            plates[tuple(np.clip(cell + random.integers(-1, 2, (random.integers(5), 3)), 0, 4).T)] = 1
            plates[tuple(cell)] = 0
        else:
            plates.flat[random.integers(plates.size, size=random.integers(1, 3))] ^= 1
        stack = Maze(plates).best()
        if stack and random.random() < math.exp(min(stack.length - length, 0) / TEMPERATURE):
            maze, length, path = Maze(Maze(plates).stacked(stack)), stack.length, np.array(stack.path)
        yield length, maze


def crowds(random: Random) -> Iterator[Found]:
    """Seas of over 255 sharks, up to the most that there can be.

    None ends, for a colour of the chessboard has only 200 cells. So these come as near as can be: two sharks
    are soon left, and those of the second colour have the highest numbers. A program that keeps numbers in
    bytes loses that whole colour, or takes its shark 257 for shark 1, and then it does end the game.
    """
    fullest = _fullest(LARGEST_SIDE)
    yield "largest", "most-sharks", placed(LARGEST_SIDE, random.permutation(fullest), LONGEST_SCENT, random)
    for sharks, life in (257, 2), (280, 6), (len(fullest), 3):
        seas = (_by_colour(random.permutation(fullest)[:sharks], life, random) for _ in count())
        yield "largest", f"two-left-of-{sharks}", next(sea for sea in seas if _left_at(sea, 500) == 2)
    # Where all have the same habits, a program that mixes the sharks up still soon has two left.
    for sharks, life in (260, 4), (290, 6):
        seas = (_alike(_by_colour(random.permutation(fullest)[:sharks], life, random)) for _ in count())
        yield "largest", f"shoal-of-{sharks}", next(sea for sea in seas if _left_at(sea, 300) == 2)


def _by_colour(cells: NDArray[np.int64], life: int, random: Random) -> Sea:
    colours = np.sum(np.divmod(cells, LARGEST_SIDE), axis=0) % 2
    return placed(LARGEST_SIDE, cells[np.argsort(colours, kind="stable")], life, random)


def _alike(sea: Sea) -> Sea:
    return replace(sea, priorities=np.full_like(sea.priorities, sea.priorities[0, 0]))


def _left_at(sea: Sea, second: int) -> int:
    swarm = sea.swarm()
    swarm.run(second)
    return int(swarm.alive.sum())


def _fullest(side: int) -> NDArray[np.int64]:
    """The flat cells of as many sharks as can each have an empty neighbour.

    The empty cells are a dominating set of the grid. Away from the border and the corners it has every
    fifth cell, a knight's move apart, and integer programming finds the rest.
    """
    rows, columns = np.divmod(np.arange(side * side), side)
    near = abs(rows[:, None] - rows) + abs(columns[:, None] - columns) <= 1
    depths = np.minimum([rows, columns], [side - 1 - rows, side - 1 - columns])
    inner = (depths.min(axis=0) > 0) & (depths.max(axis=0) > 4)
    results = (
        optimize.milp(
            np.ones(side * side),
            integrality=1,
            bounds=optimize.Bounds(inner & pattern, ~inner | pattern),
            constraints=optimize.LinearConstraint(near, lb=1),
        )
        for pattern in ((rows + 2 * columns) % 5 == shift for shift in range(5))
    )
    return np.flatnonzero(min(results, key=lambda result: result.fun).x < 0.5)


def search(name: str) -> list[Found]:
    random, exam, folder = np.random.default_rng(0), find(name).part("exam"), TABLE[name][1]
    sought = [*long_walks(random)] if name == "maze" else [*crowds(random)] if name == "shark" else []
    pool = [puzzle for maker in (exam.edges, exam.rare) for _, puzzle in maker(random)]
    pool += [puzzle for _, _, puzzle in sought]
    pool += [draw(random) for draw in (exam.draw_small, exam.draw_medium) for _ in range(DRAWS[folder])]
    small = [puzzle for puzzle in pool if len(puzzle.text()) <= SMALL_TEXT]
    first = first_cases(exam, small, [puzzle for _, puzzle in exam.first(random)])
    return [*(("first", "known-mistakes", puzzle) for puzzle in first), *sought]


def main() -> None:
    for folder in sys.argv[1:] or DRAWS:
        names = [name for name in TABLE if TABLE[name][1] == folder]
        file = file_of(names[0])
        file.write_text("")  # so that the exams hold only what they construct
        lines = [as_line(name, *case) for name in names for case in search(name)]
        file.write_text("".join(lines), encoding="ascii", newline="\n")
        print(f"{folder}: {len(lines)} cases, {file.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
