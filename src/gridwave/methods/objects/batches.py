"""The objects of a label image, each as a terrain of its own.

Each object is cut out by its bounding box, in which all other cells are walls. Small objects are laid end to
end in one *batch*, with a wall between each two, so that they share a wave. Threads take whole batches.

    7 7 3 3        7 7 .      A batch of two objects that touch in the image.
    7 3 3 .        7 . .
                   . . .
                   . 3 3
                   3 3 .
"""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.options import Progress
from gridwave.methods.jobs import run_jobs
from gridwave.methods.terrain import Terrain, as_terrain

BATCH_CELLS = 1 << 18  # A batch of this size outweighs the start of a wave, and stays in the cache.

Box = tuple[slice, ...]


class Batch(NamedTuple):
    terrain: Terrain
    members: NDArray[np.intp]  # the objects, by their places in `Objects.labels`
    boxes: list[Box]  # of each member in the image
    slots: list[Box]  # of each member in the batch
    shifts: NDArray[np.int64]  # what takes a member's cells from the image to the batch

    def cells(self, coordinates: NDArray[np.int64], members: NDArray[np.intp] | int = 0) -> NDArray[np.int64]:
        """Cells of the image, as flat cells of the batch. `members` says in which slot each lies."""
        moved = coordinates + self.shifts[members]
        return np.asarray(np.ravel_multi_index(tuple(moved.T), self.terrain.passable.shape), np.int64)

    def copy_out(self, image: NDArray[Any], values: NDArray[Any]) -> None:
        """Copy the members' own cells from an array over the batch to one over the image."""
        own = self.terrain.passable.reshape(
            values.shape[: len(self.boxes[0])] + (1,) * (values.ndim - len(self.boxes[0]))
        )
        for box, slot in zip(self.boxes, self.slots, strict=True):
            np.copyto(image[box], values[slot], where=own[slot])


class Objects:
    """The objects of `image`, which is 0 wherever the terrain is blocked.

    `arguments` are those that made the terrain, less its arrays.
    """

    def __init__(self, terrain: Terrain, image: NDArray[Any], arguments: dict[str, Any]) -> None:
        self.terrain, self.image, self._arguments = terrain, image, arguments
        self.labels, self._low, self._high = _bounding_boxes(image)
        wrapping = [
            axis for axis, wraps in zip(terrain.hood.axes, terrain.hood.periodic, strict=True) if wraps
        ]
        self._low[:, wrapping], self._high[:, wrapping] = 0, np.take(image.shape, wrapping)
        self.axis = terrain.hood.axes[0]  # Along this axis, the members of a batch follow one another.
        self._may_share = self.axis not in wrapping and not terrain.metric.is_curved

    def owners(self, cells: NDArray[np.int64] | slice) -> NDArray[np.intp]:
        """The object of each flat, passable cell."""
        return self.labels.searchsorted(self.image.reshape(-1)[cells])

    def boxed_cells(self, members: NDArray[np.intp]) -> int:
        """How many cells the bounding boxes of these objects hold in all."""
        return int((self._high[members] - self._low[members]).prod(axis=1).sum())

    def coordinates(self, cells: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.stack(np.unravel_index(cells, self.image.shape), axis=-1)

    def batch(self, members: NDArray[np.intp], toward: bool = False) -> Batch:
        sides, axis, whole = self._high[members] - self._low[members], self.axis, self.terrain
        starts = np.zeros_like(sides)
        starts[1:, axis] = np.cumsum(sides[:-1, axis] + 1)
        shape = tuple((starts + sides).max(axis=0).tolist())
        boxes, slots = _boxes(self._low[members], self._high[members]), _boxes(starts, starts + sides)
        layers = {"cost": whole.cost, "elevation": whole.elevation}
        passable = np.zeros(shape, bool)
        cut = {name: np.zeros(shape, layer.dtype) for name, layer in layers.items() if layer is not None}
        for label, box, slot in zip(self.labels[members], boxes, slots, strict=True):
            np.equal(self.image[box], label, out=passable[slot])
            for name, part in cut.items():
                part[slot] = layers[name][box]  # type: ignore[index]
        origin = tuple(self._low[members[0]].tolist())
        terrain = as_terrain(passable, **cut, **self._arguments, origin=origin, whole=self.image.shape)  # type: ignore[arg-type]
        return Batch(terrain.reversed_if(toward), members, boxes, slots, starts - self._low[members])

    def each_batch(
        self,
        members: NDArray[np.intp],
        job: Callable[[Batch, int, Progress], None],
        workers: int,
        progress: Progress | None = None,
        toward: bool = False,
    ) -> None:
        """Call ``job(batch, workers, pulse)`` for batches of all these objects, which progress counts."""
        groups = list(self._groups(members))
        threads = max(1, min(workers, len(groups)))

        def run(group: NDArray[np.intp], pulse: Progress) -> int:
            job(self.batch(group, toward), workers // threads, pulse)
            return len(group)

        run_jobs(run, groups, threads, lambda done: progress and progress(done, len(members)))

    def _groups(self, members: NDArray[np.intp]) -> Iterator[NDArray[np.intp]]:
        """Objects of a like size share a batch. The largest come first, so that the threads end together."""
        sides = self._high[members] - self._low[members]
        order = np.argsort(-sides.prod(axis=1), kind="stable")
        first, extent = 0, [0] * self.image.ndim
        for at, own in enumerate(sides[order].tolist()):
            grown = list(map(max, extent, own))
            grown[self.axis] = extent[self.axis] + own[self.axis] + 1
            if at > first and (not self._may_share or math.prod(grown) > BATCH_CELLS):
                yield members[order[first:at]]
                first, grown = at, own
            extent = grown
        if len(members):
            yield members[order[first:]]


def _boxes(lows: NDArray[np.int64], highs: NDArray[np.int64]) -> list[Box]:
    return [tuple(map(slice, low, high)) for low, high in zip(lows.tolist(), highs.tolist(), strict=True)]


def _bounding_boxes(image: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.int64], NDArray[np.int64]]:
    """The nonzero labels, and the two corners of each one's box. Only the ends of runs are looked at."""
    flat, width = image.reshape(-1), max(image.shape[-1], 1)
    is_first = np.ones(flat.size + 1, bool)
    np.not_equal(flat[1:], flat[:-1], out=is_first[1:-1])
    is_first[::width] = True
    bounds = np.flatnonzero(is_first)
    runs = np.flatnonzero(flat[bounds[:-1]])
    labels, owners = np.unique(flat[bounds[runs]], return_inverse=True)
    low = np.full((image.ndim, len(labels)), flat.size, np.int64)
    high = np.zeros_like(low)
    firsts, lasts = (np.unravel_index(cells, image.shape) for cells in (bounds[runs], bounds[runs + 1] - 1))
    for axis in range(image.ndim):
        np.minimum.at(low[axis], owners, firsts[axis])
        np.maximum.at(high[axis], owners, lasts[axis] + 1)
    return labels, low.T.copy(), high.T.copy()
