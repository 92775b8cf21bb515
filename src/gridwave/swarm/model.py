"""The class `Swarm`, which checks its arguments, and runs the kernel in slices under a lock."""

from threading import RLock, active_count
from time import sleep
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.grid.arrays import Mask, as_mask
from gridwave.grid.neighbourhood import Periodic, as_periodic
from gridwave.grid.options import as_integer
from gridwave.swarm._state import AGENT, State
from gridwave.swarm.arguments import as_cells, as_facing, as_priorities, as_scent_life, check_axes

_LOOKS_A_SLICE = 2**22


def slice_of(state: State) -> int:
    """How many steps take a few milliseconds, after which Python must get the chance to see Ctrl-C."""
    return max(1, _LOOKS_A_SLICE // (state.directions * (state.living + 1)))


def _let_others_in() -> None:
    """Pause between slices. Locks are not fair, so a long run would otherwise starve the other threads."""
    if active_count() > 1:
        sleep(1e-4)


class Swarm:
    """Agents that move at once through a grid, and leave scent that the others avoid.

    In a step, each agent goes to the first neighbour in its order of preference that has no scent, or
    else to the first that has its own, and then faces the way it went. With nowhere to go, it stays.
    Where several meet, the smallest index stays and the others leave for good. Each that remains then
    scents its cell, as all do at time 0.

    Direction ``2 * axis`` lowers the coordinate on that axis, and ``2 * axis + 1`` raises it. In 2-D,
    0 to 3 are up, down, left and right.

    Parameters
    ----------
    passable : array_like of bool or int
        The grid, of 1 to 32 axes. Zero is a wall.
    positions : array_like of int, shape (agents, ndim)
        A different passable cell for each agent. An agent is its index here.
    facing : array_like of int, shape (agents,)
        The direction that each agent faces.
    priorities : array_like of int, shape (agents, 2 * ndim, 2 * ndim) or (2 * ndim, 2 * ndim)
        ``priorities[agent, facing]`` lists all directions, best first. One table may serve all agents.
    scent_life : int
        How many steps see a scent after it is laid; at least 1.
    periodic : bool or sequence of bool, optional
        Whether the grid wraps around: one flag, or one an axis. A periodic axis of length 1 gives no
        neighbour, and one of length 2 gives the same neighbour both ways.

    Raises
    ------
    ValueError, TypeError
        For a bad argument. The message names the first agent at fault.

    Notes
    -----
    A step costs time in proportion to the living agents, whatever the size of the grid and the life of
    the scent. The swarm keeps 8 bytes a cell, 40 an agent, and one for each entry of `priorities`.

    Each attribute is a snapshot: a new array, of int64 except for `alive`, which later steps leave alone.
    A swarm can be pickled. Separate swarms step in parallel, and threads that share one take turns, so read
    several attributes of one time from a `copy`.

    Examples
    --------
    Two agents swim towards each other along a corridor.

    >>> straight_on = [[0, 1], [1, 0]]
    >>> swarm = Swarm([1, 1, 1, 1, 1], [[0], [4]], [1, 0], straight_on, scent_life=2)
    >>> swarm.run(until=10)
    2
    >>> swarm.departures.tolist()
    [[2, 1, 0]]
    >>> swarm.scent_owner.tolist(), swarm.scent_left.tolist()
    ([-1, 0, 0, 1, -1], [0, 1, 2, 1, 0])
    """

    def __init__(
        self,
        passable: ArrayLike,
        positions: ArrayLike,
        facing: ArrayLike,
        priorities: ArrayLike,
        *,
        scent_life: int,
        periodic: Periodic = False,
    ) -> None:
        mask = as_mask(passable)
        check_axes(mask)
        life = as_scent_life(scent_life)
        wraps = as_periodic(periodic, mask.ndim)
        agents = _line_up(mask, positions, facing)
        tables = as_priorities(priorities, len(agents), 2 * mask.ndim)
        self._state = State.start(mask, wraps, agents, tables, life)
        self._lock = RLock()  # re-entrant, so that a signal handler may look at the swarm

    def step(self, count: int = 1) -> None:
        """Take `count` steps, and go on when one agent is left.

        Ctrl-C leaves the swarm at the end of a whole step, from which it can go on.
        """
        left = as_integer(count, "count", 0)
        while left:
            with self._lock:
                steps = min(left, slice_of(self._state))
                self._state.advance(steps, 0)
            left -= steps
            if left:
                _let_others_in()

    def run(self, until: int) -> int | None:
        """Step until one agent is left, but not past the time `until`.

        Ctrl-C leaves the swarm at the end of a whole step, from which it can go on.

        Returns
        -------
        int or None
            The time at which one agent was left, or None if several remain at time `until`.
        """
        until = as_integer(until, "until", 0)
        state = self._state
        while True:
            with self._lock:
                state.advance(min(max(until - state.time, 0), slice_of(state)), 2)
                if state.living <= 1:
                    gone = self._gone()
                    time = int(gone["time"][-1]) if len(gone) else 0
                    return time if time <= until else None
                if state.time >= until:
                    return None
            _let_others_in()

    def copy(self) -> Self:
        """A swarm in the same state, which steps on its own."""
        twin = object.__new__(type(self))
        twin.__setstate__(self.__getstate__())
        return twin

    @property
    def time(self) -> int:
        """How many steps have been taken."""
        with self._lock:
            return self._state.time

    @property
    def alive(self) -> Mask:
        """For each agent, whether it is still there."""
        alive = np.ones(len(self._state.agents), bool)
        with self._lock:
            alive[self._gone()["loser"]] = False
        return alive

    @property
    def positions(self) -> NDArray[np.int64]:
        """The cell of each agent, as a row. One that has left keeps the cell that it lost."""
        cells = self._places() // self._state.directions
        positions = np.empty((len(cells), len(self._state.shape)), np.int64)
        for axis, side in reversed(list(enumerate(self._state.shape))):
            np.divmod(cells, side, out=(cells, positions[:, axis]))
        return positions

    @property
    def facing(self) -> NDArray[np.int64]:
        """The direction of each agent. One that has left keeps that of its last move."""
        return self._places() % self._state.directions

    @property
    def scent_owner(self) -> NDArray[np.int64]:
        """For each cell, the agent whose scent it has, or -1."""
        with self._lock:
            return self._state.scent_owner()

    @property
    def scent_left(self) -> NDArray[np.int64]:
        """For each cell, how many more steps will see its scent: `scent_life` if just laid, 0 if clean."""
        with self._lock:
            return self._state.scent_left()

    @property
    def departures(self) -> NDArray[np.int64]:
        """A row (time, loser, winner) for each agent that has left, by time and then by loser."""
        with self._lock:
            gone = self._gone()
            return np.stack([gone["time"], gone["loser"], gone["winner"]], axis=1, dtype=np.int64)

    def _living(self) -> NDArray[np.void]:
        return self._state.agents[: self._state.living]

    def _gone(self) -> NDArray[np.void]:
        return self._state.departures[: len(self._state.agents) - self._state.living]

    def _places(self) -> NDArray[np.int64]:
        """For each agent, cell * directions + facing."""
        places = np.empty(len(self._state.agents), np.int64)
        with self._lock:
            living, gone = self._living(), self._gone()
            places[living["index"]] = living["cell"] * self._state.directions + living["facing"]
            places[gone["loser"]] = gone["place"]
        return places

    def __copy__(self) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            return {**vars(self), "_state": self._state.copy(), "_lock": None}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved, _lock=RLock())

    def __repr__(self) -> str:
        state = self._state
        with self._lock:
            agents = f"{state.living} of {len(state.agents)} agents"
            return f"<Swarm at time {state.time}: {agents} on {state.shape}>"


def _line_up(passable: Mask, positions: ArrayLike, facing: ArrayLike) -> NDArray[np.void]:
    """The kernel's record of each agent."""
    cells = as_cells(positions, passable)
    agents = np.zeros(len(cells), AGENT)
    agents["cell"] = cells
    agents["index"] = np.arange(len(cells), dtype=np.uint32)
    agents["facing"] = as_facing(facing, len(cells), 2 * passable.ndim)
    return agents
