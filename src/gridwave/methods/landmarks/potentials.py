"""Choose landmarks, and keep the time between each of them and each cell in 16 bits.

A potential is a number for each cell that no step lowers by more than it takes. So its drop from a cell to
the goal is a lower bound on the time. The time to a landmark is a potential, and so is minus the time from
it. Each stays one when it is clipped, and when every region has a landmark of its own in the same wave.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.options import Progress
from gridwave.methods.fields import Times, fill
from gridwave.methods.terrain import Terrain

UNREACHED = 65535
MOST_LANES, FEWEST_LANES = 32, 8  # potentials for each cell; the most fill one cache line
ROOM = 1 << 30  # bytes, past which there are fewer lanes
LINE = 64
OUTLIER = 8  # times over so many medians are clipped, so that a few costly cells blur no others


class Potentials(NamedTuple):
    # A row for each passable cell. With slopes the even lanes hold times to landmarks, and the odd ones
    # UNREACHED less the times from them.
    rows: NDArray[np.uint16]
    quantum: float  # the time that 1 stands for
    slack: int  # 1 if anything was rounded, and else 0


def find_potentials(
    terrain: Terrain, regions: NDArray[np.int32], progress: Progress, workers: int
) -> Potentials:
    """`regions` numbers those of the passable cells from 0."""
    lanes = MOST_LANES
    while lanes > FEWEST_LANES and 2 * lanes * len(regions) > ROOM:
        lanes //= 2
    survey = _Survey(terrain, regions, lanes + 2, progress, workers)
    centre, reach = survey.middle()
    quantum = 2.0 ** max(math.ceil(math.log2(reach or 1) - math.log2(UNREACHED - 1)), -1000)
    rows, slack = _aligned_rows(len(regions), lanes), 0
    # Each landmark is the cell farthest from those before it, of the cells that are no outliers.
    nearest = np.where(centre <= reach / 2, reach + centre, -1)
    for lane in range(lanes):
        is_from = terrain.is_directed and lane % 2 == 1
        if not is_from:
            landmarks = survey.best(nearest)
        times = survey.times(landmarks, toward=not is_from)
        np.minimum(nearest, times, out=nearest)
        levels = np.minimum(times, (UNREACHED - 1) * quantum) / quantum
        levels[times == math.inf] = UNREACHED
        whole = levels.astype(np.uint16)
        slack = slack or int(not np.array_equal(whole, levels))
        rows[:, lane] = UNREACHED - whole if is_from else whole
    return Potentials(rows, quantum, slack)


class _Survey:
    """Waves from one cell of each region. Here a cell is known by its place among the passable ones."""

    def __init__(
        self, terrain: Terrain, regions: NDArray[np.int32], waves: int, progress: Progress, workers: int
    ) -> None:
        self.terrain, self.waves, self.progress, self.workers = terrain, waves, progress, workers
        self.regions = regions.astype(np.intp)  # NumPy casts other indices, and crashes if memory runs out
        self.cells = np.flatnonzero(terrain.passable)
        self.sizes = np.bincount(regions)
        self.field = np.empty(terrain.passable.size)
        self.done = 0

    def times(self, places: NDArray[np.intp], toward: bool) -> Times:
        def report(done: int, total: int) -> None:
            self.progress(self.done * total + done, self.waves * total)

        terrain = self.terrain.reversed_if(toward)
        fill(terrain, self.cells[places], self.field, math.inf, self.workers, report)
        self.done += 1
        return self.field[self.cells]

    def best(self, scores: Times) -> NDArray[np.intp]:
        """A cell of the highest score in each region."""
        highest = np.full(len(self.sizes), -math.inf)
        np.maximum.at(highest, self.regions, scores)
        winners = np.flatnonzero(scores == highest[self.regions])
        return winners[np.unique(self.regions[winners], return_index=True)[1]]

    def middle(self) -> tuple[Times, float]:
        """The times from ordinary cells, and about the most that any two such cells are apart."""
        largest = self.regions == self.sizes.argmax()
        times = self.times(self.best(np.zeros(len(self.regions))), toward=False)
        median = np.median(times[largest & (times < math.inf)])
        times = self.times(self.best(-np.abs(times - median)), toward=False)
        reached = times[largest & (times < math.inf)]
        return times, 2 * float(min(reached.max(), OUTLIER * np.median(reached) or math.inf))


def _aligned_rows(count: int, lanes: int) -> NDArray[np.uint16]:
    memory = np.empty(count * lanes + LINE // 2, np.uint16)
    first = -memory.ctypes.data % LINE // 2
    return memory[first : first + count * lanes].reshape(count, lanes)
