"""The replay of a sea: every second of the swarm, as the engine reports it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.contest.problems.base import Answer, Problem
from gridwave.contest.problems.scenes import Scene, Stage, check_size
from gridwave.contest.problems.shark.puzzle import DIRECTIONS, LAST_SECOND, Sea
from gridwave.language import N_, _, ngettext
from gridwave.swarm import Swarm
from gridwave.swarm.moves import next_moves

MAX_SIDE = 128
MAX_SHARKS = 2000

OFFSETS = ((-1, 0), (1, 0), (0, -1), (0, 1))

RULES = N_(
    "Each second, every shark takes the first direction in its order of preference that has no scent, "
    "or else the first that has its own. Where sharks meet, the smallest number stays and the others leave. "
    "The answer is the second at which shark 1 is alone, or -1 if it is not by second {last}."
)


def make(_problem: Problem[Sea]) -> Stage[Sea]:
    return Stage(_("Sharks and their scent"), _(RULES).format(last=LAST_SECOND), scene, meanings)


def meanings(answer: Answer) -> tuple[str, ...]:
    (seconds,) = answer
    if seconds == -1:
        return (_("as several remain at second {last}").format(last=LAST_SECOND),)
    return (ngettext("second until shark 1 is alone", "seconds until shark 1 is alone", seconds),)


def scene(sea: Sea) -> Scene:
    check_size(_("rows"), len(sea.board), MAX_SIDE)
    check_size(_("sharks"), len(sea.facing), MAX_SHARKS)
    (answer,) = sea.answer()
    last = LAST_SECOND if answer < 0 else answer
    data = {
        "kind": "shark",
        "side": len(sea.board),
        "count": len(sea.facing),
        "life": str(sea.scent_life),
        "directions": [
            {"name": name, "row": row, "column": column}
            for name, (row, column) in zip(DIRECTIONS, OFFSETS, strict=True)
        ],
        "priorities": sea.priorities - 1,
        **_sharks(sea, last),
        **_scents(sea, last),
    }
    return Scene((answer,), data)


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
    """The cells that are scented afresh in each second, and by whom. A fresh scent has all its life left."""
    swarm = sea.swarm()
    changes = []
    for _time in _seconds(swarm, last):
        owner = swarm.scent_owner.ravel()
        cells = np.flatnonzero(swarm.scent_left == sea.scent_life)
        cells = cells[np.argsort(owner[cells])]  # owners in order compress well
        changes.append((cells, owner[cells]))
    starts = np.cumsum([0, *(len(cells) for cells, _owners in changes)])
    cells, owners = map(np.concatenate, zip(*changes, strict=True))
    return {"scent_starts": starts, "scent_cells": cells, "scent_owners": owners}
