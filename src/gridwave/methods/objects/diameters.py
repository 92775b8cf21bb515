"""The diameters of objects, by repeated sweeps."""

import math

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.options import Progress
from gridwave.methods import engines
from gridwave.methods.flood.fills import pieces_of
from gridwave.methods.objects.batches import Batch, Objects
from gridwave.methods.seeds import of_one_label
from gridwave.methods.terrain import Terrain

_GROWTH = 1e-9  # A sweep that gains less than this share has only added its steps in another order.


def diameters_of_objects(objects: Objects, workers: int, progress: Progress | None) -> NDArray[np.float64]:
    """Of an object that is in several pieces, the largest of theirs."""
    diameters = np.zeros(len(objects.labels))

    def job(batch: Batch, threads: int, pulse: Progress) -> None:
        cells, found = diameters_of_pieces(batch.terrain, threads, pulse)
        along = np.unravel_index(cells, batch.terrain.passable.shape)[objects.axis]
        slots = np.searchsorted([slot[objects.axis].start for slot in batch.slots], along, "right") - 1
        np.maximum.at(diameters, batch.members[slots], found)

    objects.each_batch(np.arange(len(objects.labels)), job, workers, progress)
    return diameters


def diameters_of_pieces(
    terrain: Terrain, workers: int, pulse: Progress | None
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """A cell of each connected piece, and the longest of its shortest ways that repeated sweeps find.

    Each sweep starts where the last one ended, and all stop once none has grown. On a piece with no loop, two
    sweeps give the true diameter. Elsewhere the result is a lower bound, of at least half of it.
    """
    pieces, count = pieces_of(terrain)
    cells = np.flatnonzero(pieces)
    owners = pieces.reshape(-1)[cells].astype(np.intp) - 1
    ends, diameters, times = np.empty(count, np.int64), np.zeros(count), np.empty(pieces.shape)
    ends[owners[::-1]] = cells[::-1]
    while count:
        engines.spread(terrain, of_one_label(ends), times, None, math.inf, workers, pulse)
        own = np.nan_to_num(times.reshape(-1)[cells], posinf=0)  # A forbidden slope may cut cells off.
        farthest = np.zeros(count)
        np.maximum.at(farthest, owners, own)
        has_grown = farthest > diameters * (1 + _GROWTH)
        diameters = np.maximum(diameters, farthest)
        if not has_grown.any():
            break
        last = np.flatnonzero((own == farthest[owners]) & has_grown[owners])[::-1]
        ends[owners[last]] = cells[last]
    return ends, diameters
