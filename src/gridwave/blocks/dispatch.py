"""Which blocks to visit next, and what a tour must be told of them."""

from collections import OrderedDict

import numpy as np

from gridwave.blocks.layout import Layout
from gridwave.blocks.tours import Report, Stop
from gridwave.blocks.waiting import Waiting

THIN_VISITS = 3  # in a row, after which a block's tour may go on to others
MAX_STOPS = 64
DELAY = 0.5  # of a second visit, as a share of what it takes the wave to cross a block


class Dispatch:
    """The state of one pass, which starts in the blocks that hold sources. No block is lent to two tours."""

    def __init__(self, layout: Layout, starts: list[int]) -> None:
        self._layout = layout
        self.rim_digests = np.zeros(layout.blocks, "<u8")  # 0 until the wave enters
        self.entered = 0
        self._crossing = 0.0  # the mean of what it has taken the wave to cross a block
        self.waiting = Waiting()
        self.tours: dict[int, list[int]] = {}  # the stops of each, by its first
        self._lent: set[int] = set()
        self._thin: OrderedDict[int, int] = OrderedDict()  # the last blocks with thin visits, and how many
        for start in starts:
            self.waiting.wake(start, 0)

    def next_tours(self, most: int) -> list[list[Stop]]:
        found: list[list[Stop]] = []
        while len(found) < most and (first := self.waiting.take(self._lent, self._is_apart)) is not None:
            found.append(self._lend(first))
        return found

    def _lend(self, first: int) -> list[Stop]:
        blocks = [first]
        if self._thin.get(first, 0) >= THIN_VISITS:
            blocks += [block for block in self._thin if block != first and block not in self._lent]
        self.tours[first] = blocks
        self._lent.update(blocks)
        return list(map(self._stop, blocks))

    def take_back(self, first: int, report: Report) -> None:
        self._lent.difference_update(self.tours.pop(first))
        for block, visited in report.visited.items():
            if not self.rim_digests[block]:
                self.entered += 1
                self._crossing += (visited.crossing - self._crossing) / self.entered
            self.rim_digests[block] = visited.rim_digest
            thin_visits = self._thin.pop(block, 0)
            if visited.is_thin:
                self._thin[block] = thin_visits + 1
        while len(self._thin) > MAX_STOPS:
            self._thin.popitem(last=False)
        # A second visit waits until the wave is well past, so that it takes in several corrections at once.
        for block, value in report.woken.items():
            self.waiting.wake(block, value + (DELAY * self._crossing if self.rim_digests[block] else 0))

    def _is_apart(self, block: int) -> bool:
        """Whether no neighbour is being solved, whose new rim would call for another visit."""
        return not self._lent or not any(near.block in self._lent for near in self._layout.neighbours(block))

    def _stop(self, block: int) -> Stop:
        neighbours = (near.block for near in self._layout.neighbours(block))
        unentered = frozenset(other for other in neighbours if not self.rim_digests[other])
        return Stop(block, int(self.rim_digests[block]), unentered)
