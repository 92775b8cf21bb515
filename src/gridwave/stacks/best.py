"""The stack with the shortest walk."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from numpy.typing import ArrayLike

from gridwave.grid.options import Progress, as_bound, check_progress
from gridwave.stacks._bounds import can_use_every_plate, sideways_detours
from gridwave.stacks._plates import Plates
from gridwave.stacks._search import Round
from gridwave.stacks.plates import as_plates, straight_length

_PROGRESS_TOTAL = 10_000


@dataclass(frozen=True)
class Stack:
    """An order and turns of the plates, with a shortest walk through the maze that they make.

    The maze is ``np.stack([np.rot90(plates[p], t) for p, t in zip(order, turns)])``.

    Attributes
    ----------
    order : tuple of int
        The plate in each layer, from the top.
    turns : tuple of int
        The quarter turns of each layer's plate, anticlockwise, from 0 to 3.
    path : tuple of (int, int, int)
        The layer, row and column of each cell of the walk, from ``(0, 0, 0)`` to the opposite corner.
    length : int
        The moves of the walk, which is one less than its cells.
    """

    order: tuple[int, ...]
    turns: tuple[int, ...]
    path: tuple[tuple[int, int, int], ...]
    length: int


class SearchTimeout(TimeoutError):
    """`best_stack` ran out of time before it had proved an answer.

    Attributes
    ----------
    best : Stack or None
        The best stack found so far. None leaves it open whether there is any.
    lower_bound : int
        No stack has a shorter walk than this. It is less than ``best.length``.
    """

    def __init__(self, best: Stack | None, lower_bound: int) -> None:
        found = "no way through was found yet" if best is None else f"the best so far takes {best.length}"
        super().__init__(f"the search ran out of time: no stack takes under {lower_bound} moves, and {found}")
        self.best = best
        self.lower_bound = lower_bound

    def __reduce__(self) -> tuple[type[Self], tuple[Stack | None, int]]:
        return type(self), (self.best, self.lower_bound)


def best_stack(
    plates: ArrayLike, *, timeout: float | None = None, progress: Progress | None = None
) -> Stack | None:
    """Find the order and turns of the plates that give the shortest walk between opposite corners.

    Each plate may be turned by quarter turns, but not flipped. The walk goes between open face neighbours,
    up as well as down, from ``(0, 0, 0)`` to the opposite corner. The answer is always exact.

    Parameters
    ----------
    plates : array_like of bool or int, shape (layers, side, side)
        Nonzero is open. There are 1 to 12 plates, with a side of 1 to 16.
    timeout : float, optional
        The seconds after which to give up. The clock is read every few milliseconds, so a small puzzle is
        answered even with a timeout of 0.
    progress : callable, optional
        Called now and then with ``(done, total)``. A search often ends long before `total`.

    Returns
    -------
    Stack or None
        One of the best stacks, or None if no stack has a way through.

    Raises
    ------
    SearchTimeout
        If the time runs out. It carries the best stack so far and a proven lower bound.

    Notes
    -----
    The cost is about ``layers * 2**layers`` floods of one plate if some walk that never climbs is within two
    moves of the straight distance. Otherwise it is exponential in the layers at worst.

    Examples
    --------
    >>> hook = [[1, 1, 1], [0, 0, 1], [0, 0, 0]]
    >>> stack = best_stack([hook, hook])
    >>> stack.length, stack.path[0], stack.path[-1]
    (5, (0, 0, 0), (1, 2, 2))
    """
    deadline = time.monotonic() + as_bound(timeout, "timeout")
    check_progress(progress)
    search = _Search(as_plates(plates))
    for share in search.run():
        if progress is not None:
            progress(int(share * _PROGRESS_TOTAL), _PROGRESS_TOTAL)
        if time.monotonic() >= deadline:
            raise SearchTimeout(search.best, search.straight + 2 * search.least)
    if progress is not None:
        progress(_PROGRESS_TOTAL, _PROGRESS_TOTAL)
    return search.best


class _Search:
    """Rounds that allow ever taller knots, until the best stack meets the lower bound.

    `_search.pyx` says what a round and a knot are, and PROOFS.md why the bounds hold.
    """

    def __init__(self, plates: Plates) -> None:
        self.plates = plates
        self.straight = straight_length(plates)
        self.best: Stack | None = None
        self.least = 0  # no walk has fewer detours

    def run(self) -> Iterator[float]:
        """Search to the end, and pause every few milliseconds with the share of the work that is done."""
        sideways = sideways_detours(self.plates)
        if sideways is None or not can_use_every_plate(self.plates):
            return
        for budget in (sideways, sideways + 1):
            self.least = budget
            yield from self._round(1, budget, 0, 0)
            if self.best is not None:
                return
        layers = self.plates.layers
        heights = [*(height for height in (1, 2, 3) if 2 * height < layers), layers]
        share = 0.5 / sum(heights)  # the bar gives each height its two rounds, and more to a taller one
        for index, tallest in enumerate(heights):
            start, span = 2 * share * sum(heights[:index]), share * tallest
            if self.best is None:
                yield from self._round(tallest, None, start, span)
            if self.best is not None and self._detours(self.best) > self.least:
                yield from self._round(tallest, self._detours(self.best) - 1, start + span, span)
            self.least = sideways + tallest
            if self.best is not None and self._detours(self.best) <= self.least:
                return

    def _detours(self, stack: Stack) -> int:
        return (stack.length - self.straight) // 2

    def _round(self, tallest: int, budget: int | None, start: float, span: float) -> Iterator[float]:
        """Run one round, which takes the share of the work from `start` to `start + span`."""
        search = Round(self.plates, tallest, budget, self.least)
        while True:
            over = search.advance()
            if found := search.found():
                self.best = Stack(*found)
            if over:
                return
            yield start + span * search.share_done()
