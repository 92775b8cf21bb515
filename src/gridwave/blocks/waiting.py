"""The blocks that wait for a visit."""

import heapq
from collections.abc import Callable, Container

CHOICES = 6  # how many blocks at the head of the queue `take` chooses among


class Waiting:
    """Gives the block that may gain the least value first, as Dijkstra's algorithm does with cells."""

    def __init__(self) -> None:
        self.due: dict[int, float] = {}
        self._heap: list[tuple[float, int]] = []  # an entry that disagrees with `due` is out of date

    def __len__(self) -> int:
        return len(self.due)

    def wake(self, block: int, value: float) -> None:
        if block not in self.due or value < self.due[block]:
            self.due[block] = value
            heapq.heappush(self._heap, (value, block))

    def take(
        self, running: Container[int] = (), prefer: Callable[[int], bool] = lambda _: True
    ) -> int | None:
        """Remove a block that is not `running`: the first to `prefer` among a few, else the first."""
        seen: dict[int, float] = {}
        free: list[int] = []
        while self._heap and len(free) < CHOICES:
            value, block = heapq.heappop(self._heap)
            if self.due.get(block) == value and block not in seen:
                seen[block] = value
                if block not in running:
                    free.append(block)
        found = next(filter(prefer, free), free[0] if free else None)
        if found is not None:
            del self.due[found], seen[found]
        for block, value in seen.items():
            heapq.heappush(self._heap, (value, block))
        return found
