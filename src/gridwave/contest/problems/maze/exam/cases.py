"""Legal mazes. All have 125 cells, so a small one is one with few that are open."""

from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from gridwave.contest.problems.exam import Cells, Random
from gridwave.contest.problems.maze.exam.mistakes import LEAST, SIDE, search
from gridwave.contest.problems.maze.puzzle import Maze

SHAPE = (SIDE,) * 3
EXIT = (SIDE - 1,) * 3
MOVES = ((1, 0, 0), (0, 1, 0), (0, 0, 1), (0, -1, 0), (0, 0, -1), (-1, 0, 0))
CLIMBING_CASES, DETOUR_CASES = 4, 10


def edges(random: Random) -> Iterator[tuple[str, Maze]]:
    yield "all-blocked", Maze(np.zeros(SHAPE, np.int8))
    plates = np.zeros(SHAPE, np.int8)
    plates[:, 0, 0] = plates[-1, 0, :] = plates[-1, :, -1] = 1
    yield "along-three-edges", Maze(plates)
    no_entrance = plates.copy()
    no_entrance[0] = 0
    yield "no-entrance", Maze(no_entrance)
    yield "all-open", Maze(np.ones(SHAPE, np.int8))


def draw_small(random: Random) -> Maze:
    """One way through, hidden by shuffling and turning, among a few other open cells."""
    plates = _corridor(random, sideways=random.choice([0.1, 1]), back=0)
    maze = shuffled(plates | (random.random(SHAPE) < random.choice([0, 0.05, 0.15, 0.3])), random)
    return _obstructed(maze, int(random.choice([0, 6])), random)


def rare(random: Random) -> Iterator[tuple[str, Maze]]:
    for maze in islice(_climbing(random), CLIMBING_CASES):
        yield "climbs-back", maze
    corridors = (shuffled(_corridor(random, sideways=1, back=0), random) for _ in count())
    for maze in islice((maze for maze in corridors if maze.answer() > (LEAST,)), DETOUR_CASES):
        yield "needs-a-detour", maze


def draw_medium(random: Random) -> Maze:
    return _obstructed(_scattered(random), int(random.choice([0, 8, 16, 24])), random)


def largest(random: Random) -> Iterator[tuple[str, Maze]]:
    """Mazes that keep a search of every stack busy."""
    yield "mostly-open", Maze((random.random(SHAPE) < 0.85).astype(np.int8))
    plates = np.ones(SHAPE, np.int8)
    plates[random.integers(SIDE)] = 0
    yield "one-plate-blocked", Maze(plates)


def best_walk(maze: Maze) -> Cells:
    """The plates as they lie in the input, with only the cells of one best walk open, if there is one."""
    plates = np.zeros(SHAPE, np.int8)
    if stack := maze.best():
        walk = np.zeros(SHAPE, np.int8)
        walk[tuple(np.transpose(stack.path))] = 1
        for layer, plate, turns in zip(walk, stack.order, stack.turns, strict=True):
            plates[plate] = np.rot90(layer, -turns)
    return plates


def _scattered(random: Random) -> Maze:
    share = random.uniform(0.3, 0.6) + random.uniform(-0.15, 0.15, (SIDE, 1, 1))
    return Maze((random.random(SHAPE) < share).astype(np.int8))


def _obstructed(maze: Maze, tries: int, random: Random) -> Maze:
    """Block cells of the best walk while a way is left, for chance alone nearly always gives 12 or -1."""
    walk = best_walk(maze)
    for _ in range(tries if walk.any() else 0):
        plates = maze.plates.copy()
        plates.flat[random.choice(np.flatnonzero(walk))] = 0
        if (detour := best_walk(Maze(plates))).any():
            maze, walk = Maze(plates), detour
    return maze


def _climbing(random: Random) -> Iterator[Maze]:
    """Mazes whose best walk must climb back. Most corridors that climb have a short cut in another stack."""
    while True:
        maze = shuffled(_corridor(random, sideways=1, back=6), random)
        if (answer := maze.answer()) > (LEAST,) and search(maze, climbs=False) != answer:
            yield maze


def _corridor(random: Random, *, sideways: float, back: float) -> Cells:
    """A random walk from entrance to exit that never touches itself.

    The weights are those of a move away from the exit within a plate, and of one up a layer.
    """
    weights = dict(zip(MOVES, (1, 1, 1, sideways, sideways, back), strict=True))
    while True:
        walk, touched = [(0, 0, 0)], {(0, 0, 0)}
        while walk[-1] != EXIT:
            layer, row, column = walk[-1]
            near = {(layer + a, row + b, column + c): weight for (a, b, c), weight in weights.items()}
            free = [cell for cell in near if near[cell] and min(cell) >= 0 and max(cell) < SIDE]
            if not (free := [cell for cell in free if cell not in touched]):
                break
            walk.append(
                EXIT if EXIT in free else min(free, key=lambda cell: random.exponential() / near[cell])
            )
            touched.update(free)
        else:
            plates = np.zeros(SHAPE, np.int8)
            plates[tuple(np.transpose(walk))] = 1
            return plates


def shuffled(plates: Cells, random: Random) -> Maze:
    return Maze(np.stack([np.rot90(plate, int(random.integers(4))) for plate in random.permutation(plates)]))
