"""The mistakes that change a maze program's answer, each as variants of a search of every stack."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.contest.problems.base import Answer
from gridwave.contest.problems.exam import Mistake, Variant, variant
from gridwave.contest.problems.maze.exam import loops
from gridwave.contest.problems.maze.exam._walks import fewest_moves
from gridwave.contest.problems.maze.puzzle import Maze
from gridwave.language import N_

# Four faces of a plate. Each says, for each of its cells, which cell of the plate lies there.
Faces: TypeAlias = NDArray[np.intp]

SIDE = 5
LEAST, MOST = 12, SIDE**3  # no walk is shorter, and none is longer

PLATE = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)
BITS = 1 << PLATE.ravel()


def turned(*turns: int) -> Faces:
    return np.stack([np.rot90(PLATE, count) for count in turns])


RIGHT_FACES = turned(0, 1, 2, 3)


def search(
    maze: Maze,
    *,
    faces: Faces = RIGHT_FACES,
    stacks: Callable[[], loops.Stacks] = loops.turning_layers,
    enough: int = LEAST,
    climbs: bool = True,
    checks_entrance: bool = True,
    keeps_marks: bool = False,
) -> Answer:
    """Try the `stacks` in order, until one has a walk of at most `enough`. The defaults make no mistake."""
    bits = maze.plates.reshape(SIDE, -1)[:, faces].reshape(-1, SIDE * SIDE) @ BITS
    return (fewest_moves(bits.astype(np.uint32), stacks(), enough, climbs, checks_entrance, keeps_marks),)


def zero_as_open(maze: Maze) -> Answer:
    return Maze(1 - maze.plates).answer()


def counting_cells(maze: Maze) -> Answer:
    (moves,) = maze.answer()
    return (moves if moves < 0 else moves + 1,)


def flipped() -> Iterator[Faces]:
    """One mirror, over and over; both mirrors; and the diagonal mirrors in place of the quarter turns."""
    half_turned = np.rot90(PLATE, 2)
    for mirrored in (PLATE.T, half_turned.T, np.fliplr(PLATE), np.flipud(PLATE)):
        yield np.stack([PLATE, mirrored, PLATE, mirrored])
    yield np.stack([PLATE, np.fliplr(PLATE), half_turned, np.flipud(PLATE)])
    yield np.stack([PLATE, PLATE.T, half_turned, half_turned.T])


def turned_in_place(turns: int, scatters: bool) -> Faces:
    """The faces that a turn makes when it reads and writes one array, cell by cell.

    The loop either fills each cell from the one that turns onto it, or `scatters` each to where it turns.
    """
    faces = [PLATE]
    for _ in range(3):
        face = faces[-1].copy()
        for cell, other in enumerate(np.rot90(PLATE, turns).flat):
            target, source = (other, cell) if scatters else (cell, other)
            face.flat[target] = face.flat[source]
        faces.append(face)
    return np.stack(faces)


def in_every_order(**choices: object) -> list[Variant[Maze]]:
    """A variant for each usual nesting of the loops, way of turning, and first face."""
    nestings = [
        *(partial(loops.turning_layers, fastest) for fastest in (False, True)),
        *(partial(loops.turning_plates, *flags) for flags in product((False, True), repeat=2)),
        loops.layer_by_layer,
    ]
    turnings = [turned(*(way * (first + np.arange(4)))) for way in (1, -1) for first in (0, 1)]
    return [
        variant(search, None, stacks=stacks, faces=faces, **choices)
        for stacks in nestings
        for faces in turnings
    ]


MISTAKES: list[Mistake[Maze]] = [
    Mistake(
        "zero-as-open",
        N_("taking 0 for an open cell"),
        N_("In this problem 1 is open and 0 is blocked."),
        [variant(zero_as_open)],
    ),
    Mistake(
        "flipped-plate",
        N_("flipping or transposing a plate instead of turning it"),
        N_("A quarter turn takes (row, column) to (column, 4 - row). Try yours on a plate of 25 numbers."),
        [variant(search, faces=faces) for faces in flipped()],
    ),
    Mistake(
        "three-turns",
        N_("trying only three of a plate's four positions"),
        N_("A plate may have 0, 1, 2 or 3 quarter turns. Check the bounds of that loop."),
        [variant(search, faces=turned(*turns)) for turns in ((0, 1, 2, 2), (0, 3, 2, 2), (1, 2, 3, 3))],
    ),
    Mistake(
        "top-plate-unturned",
        N_("never turning the top plate"),
        N_("With the entrance fixed at one corner, all five plates must take all four positions."),
        [
            variant(search, stacks=stacks)
            for stacks in (
                partial(loops.unturned_layer, 0),
                partial(loops.unturned_layer, -1),
                loops.unturned_first_plate,
            )
        ],
    ),
    Mistake(
        "input-order",
        N_("keeping the plates in the order of the input"),
        N_(
            "The plates may be stacked in any of 120 orders. Check that the order reaches the stack "
            "you search."
        ),
        [variant(search, stacks=loops.input_order)],
    ),
    Mistake(
        "turn-in-place",
        N_("turning a plate in place, so that it overwrites itself"),
        N_("A turn must read the old plate and write a new one. Look for one array on both sides of `=`."),
        [variant(search, faces=turned_in_place(*way)) for way in product((1, -1), (False, True))],
    ),
    Mistake(
        "blocked-entrance",
        N_("not checking that the entrance is open"),
        N_("Pass over a stack whose first cell is blocked, before that cell goes into the queue."),
        [variant(search, checks_entrance=False)],
    ),
    Mistake(
        "never-climbs",
        N_("never climbing back to an earlier layer"),
        N_("A walk may go up as well as down, so a cell has six neighbours. Check the table of moves."),
        [variant(search, climbs=False)],
    ),
    Mistake(
        "first-way-through",
        N_("stopping at the first stack that has a way through"),
        N_("A later stack may have a shorter way. Keep the least over all stacks."),
        in_every_order(enough=MOST),
    ),
    Mistake(
        "wrong-bound",
        N_("stopping at a length that is not the least possible"),
        N_("Only a walk of 12 moves cannot be beaten. Check the test that ends the search early."),
        [*in_every_order(enough=LEAST + 2), *in_every_order(enough=LEAST + 4)],
    ),
    Mistake(
        "cells-not-moves",
        N_("counting cells instead of moves"),
        N_("The entrance is at distance 0, so a walk of 13 cells is 12 moves."),
        [variant(counting_cells)],
    ),
    Mistake(
        "stale-marks",
        N_("visited marks left over from the last stack"),
        N_("Clear the marks or distances, all five layers of them, before each search."),
        in_every_order(keeps_marks=True),
    ),
]
