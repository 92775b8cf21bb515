"""The replay of a sea: every second of the swarm, as the engine reports it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.contest.problems.base import Problem
from gridwave.contest.problems.scenes import Scene, Stage, check_size
from gridwave.contest.problems.shark.puzzle import DIRECTIONS, LAST_SECOND, Sea
from gridwave.swarm import Swarm
from gridwave.swarm.moves import next_moves

MAX_SIDE = 128
MAX_SHARKS = 2000

OFFSETS = ((-1, 0), (1, 0), (0, -1), (0, 1))

RULES = (
    "Each second, every shark takes the first direction in its order of preference that has no scent, "
    "or else the first that has its own. Where sharks meet, the smallest number stays and the others leave. "
    f"The answer is the second at which shark 1 is alone, or -1 if it is not by second {LAST_SECOND}."
)


def make(_problem: Problem[Sea]) -> Stage[Sea]:
    return Stage("Sharks and their scent", RULES, scene)


def scene(sea: Sea) -> Scene:
    check_size("rows", len(sea.board), MAX_SIDE)
    check_size("sharks", len(sea.facing), MAX_SHARKS)
    (answer,) = sea.answer()
    last = LAST_SECOND if answer < 0 else answer
    data = {
        "kind": "shark",
        "side": len(sea.board),
        "count": len(sea.facing),
        "life": sea.scent_life,
        "directions": [
            {"name": name, "row": row, "column": column}
            for name, (row, column) in zip(DIRECTIONS, OFFSETS, strict=True)
        ],
        "priorities": sea.priorities - 1,
        **_sharks(sea, last),
        **_scents(sea, last),
    }
    meanings = {-1: f"as several remain at second {LAST_SECOND}", 1: "second until shark 1 is alone"}
    return Scene((answer,), meanings.get(answer, "seconds until shark 1 is alone"), data)


def _seconds(swarm: Swarm, last: int) -> Iterator[int]:
    """Each time from 0 to `last`, with the swarm stepped to it."""
    yield 0
    for time in range(1, last + 1):
        swarm.step()
        yield time


def _sharks(sea: Sea, last: int) -> dict[str, Any]:
    """Where each shark is and what it decides. A shark's seconds lie together, which compresses best."""
    swarm = sea.swarm()
    shape = (len(sea.facing), last + 1)
    cells, facing, taken = np.zeros(shape, np.int32), np.zeros(shape, np.int8), np.zeros(shape, np.int8)
    sights = np.zeros((*shape, len(DIRECTIONS)), np.int8)
    alive = np.zeros(last + 1, np.int32)
    for time in _seconds(swarm, last):
        moves = next_moves(swarm)
        cells[:, time] = swarm.positions @ (len(sea.board), 1)
        facing[:, time] = swarm.facing
        sights[moves.agents, time] = moves.sights
        taken[moves.agents, time] = moves.taken
        alive[time] = len(moves.agents)
    tracks = {"cells": cells, "facing": facing, "sights": sights, "taken": taken}
    return {**tracks, "alive": alive, "departures": swarm.departures.tolist()}


def _scents(sea: Sea, last: int) -> dict[str, NDArray[np.int64]]:
    """The cells of each second whose scent is not simply that of the second before, counted down."""
    swarm = sea.swarm()
    owner = left = np.zeros(sea.board.size, np.int64)
    changes = []
    for _ in _seconds(swarm, last):
        owner_before, counted_down = owner, np.maximum(left - 1, 0)
        owner, left = swarm.scent_owner.ravel(), swarm.scent_left.ravel()
        cells = np.flatnonzero((left != counted_down) | ((left > 0) & (owner != owner_before)))
        cells = cells[np.argsort(owner[cells])]  # owners in order compress well
        changes.append((cells, owner[cells], left[cells]))
    starts = np.cumsum([0, *(len(cells) for cells, _, _ in changes)])
    cells, owners, lefts = map(np.concatenate, zip(*changes, strict=True))
    return {"scent_starts": starts, "scent_cells": cells, "scent_owners": owners, "scent_left": lefts}
