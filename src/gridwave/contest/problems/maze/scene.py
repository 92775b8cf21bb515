"""The replay of a maze: the best stack and the walk through it, or why there is none."""

import math
from string import ascii_uppercase

import numpy as np
from numpy.typing import NDArray

from gridwave.contest.problems.base import Answer, Problem
from gridwave.contest.problems.maze.puzzle import Maze
from gridwave.contest.problems.scenes import Scene, Stage
from gridwave.language import N_, _, ngettext

MAX_SEARCH_SECONDS = 30

RULES = N_(
    "Turn each plate by quarter turns, and stack the plates in any order. Walk between open cells that "
    "share a face, from a corner of the stack to the opposite one. The answer is the fewest moves "
    "in any stack, or -1 if none has a way through."
)


def make(_problem: Problem[Maze]) -> Stage[Maze]:
    return Stage(_("A maze of plates"), _(RULES), scene, meanings)


def meanings(answer: Answer) -> tuple[str, ...]:
    (moves,) = answer
    if moves == -1:
        return (_("as no stack has a way through"),)
    return (ngettext("move through the best stack", "moves through the best stack", moves),)


def scene(maze: Maze) -> Scene:
    layers, side = maze.plates.shape[:2]
    data = {"kind": "maze", "side": side, "plates": maze.plates}
    stack = maze.best(MAX_SEARCH_SECONDS)
    if stack is None:
        reason, blamed = obstacle(maze.plates)
        data |= {"order": list(range(layers)), "turns": [0] * layers, "maze": maze.plates, "path": []}
        return Scene((-1,), data | {"reason": reason, "blamed": blamed})
    data |= {"order": stack.order, "turns": stack.turns, "maze": maze.stacked(stack), "path": stack.path}
    return Scene((stack.length,), data | {"reason": "", "blamed": []})


def obstacle(plates: NDArray[np.int8]) -> tuple[str, list[int]]:
    """Why these plates have no way through, as simply as it can be said, and the plates to blame."""
    layers = len(plates)
    if solid := np.flatnonzero(~plates.any(axis=(1, 2))).tolist():
        reason = _("Plate {plate} has no open cell, and a walk must cross every plate.")
        return reason.format(plate=ascii_uppercase[solid[0]]), solid

    # The cells that some turn of each plate leaves open.
    rings = np.any([np.rot90(plates, turn, axes=(1, 2)) for turn in range(4)], axis=0)
    cornered = np.flatnonzero(rings[:, 0, 0]).tolist()
    if not cornered:
        return _("No plate has an open corner, so there is no way in."), list(range(layers))
    if layers == 1:
        return _("No open cells join two opposite corners of the plate."), []
    if len(cornered) == 1:
        reason = _("Only plate {plate} has an open corner, and the top and the bottom each need one.")
        return reason.format(plate=ascii_uppercase[cornered[0]]), sorted({*range(layers)} - {*cornered})

    for plate in range(layers):
        if not (rings[plate] & np.delete(rings, plate, axis=0)).any():
            reason = _("However plate {plate} is turned, none of its open cells meets another plate's.")
            return reason.format(plate=ascii_uppercase[plate]), [plate]
    reason = _("In each of the {stacks:,} stacks, blocked cells part every corner from the opposite one.")
    return reason.format(stacks=math.factorial(layers) * 4**layers), []
