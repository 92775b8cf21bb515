"""Running the wave of times on arguments that are already checked. Cells are flat indices.

Planes and volumes are swept in tiles. Thin networks, listed moves and other grids go by delta-stepping.
A working field has NaN where a cell is blocked and inf where it is not reached.
"""

import math
import sys
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.options import Progress
from gridwave.methods._ties import flood_ranks, settle_ties
from gridwave.methods.bfs import even_times
from gridwave.methods.delta_stepping import _wave as delta_stepping
from gridwave.methods.layers import slices
from gridwave.methods.terrain import Terrain, overflow
from gridwave.methods.tile_sweeping import _wave as tile_sweeping
from gridwave.methods.tile_sweeping.choice import suits

Cells: TypeAlias = NDArray[np.int64]
Times: TypeAlias = NDArray[np.float64]
Ranks: TypeAlias = NDArray[np.uint32]
Wave: TypeAlias = tile_sweeping.Wave | delta_stepping.Wave

# The least work that is worth a thread: in tiles that wait, and in neighbours of a front of cells.
TILE_GRAIN = 4
GRAIN = 1 << 12


def fill(
    terrain: Terrain,
    cells: Cells,
    times: Times,
    limit: float,
    workers: int,
    progress: Progress | None = None,
    ranks: Ranks | None = None,
    objects: NDArray[Any] | None = None,
) -> None:
    """Fill `times` from these cells, with inf where none arrives. `ranks` holds theirs, and else zeros.

    In place of ranks, a terrain that `can_keep_to_objects` may have `objects`: a layer that no move changes.
    """
    if times.size and objects is None and terrain.even_step:
        even_times.fill(terrain, cells, times, limit, workers, progress, ranks)
        return
    field, flat_ranks = times.reshape(-1), None if ranks is None else ranks.reshape(-1)
    total = 0 if progress is None else int(np.count_nonzero(terrain.passable))
    if field.size:
        wave = _begin(_wave(terrain, field, limit, workers, flat_ranks, None, objects), field.size, cells)
        while wave.advance():
            if progress is not None:
                progress(wave.reached, total)
        if isinstance(wave, delta_stepping.Wave):
            for part in slices(field.size):
                wave.finish(part.start, part.stop)
        _check_overflow(terrain, field)
        if flat_ranks is not None:
            settle_ties(terrain.graph, field, flat_ranks, wave.disputed())
    if progress is not None:
        progress(total, total)


def toward_goals(
    terrain: Terrain, start: int, goals: Cells, limit: float, workers: int, pulse: Progress | None = None
) -> tuple[Times, Times]:
    """A flat field that is right on the quickest ways to the goals, but for its signs; and their times."""
    field = np.empty(terrain.passable.size)
    if terrain.even_step:
        even_times.fill(terrain, np.array([start], np.int64), field, limit, workers, pulse)
        return field, field[goals]
    wave = _wave(terrain, field, limit, workers, goals=goals)
    _begin(wave, field.size, np.array([start], np.int64))
    while wave.advance():
        if pulse is not None:
            pulse(wave.reached, field.size)
    times = np.abs(field[goals])
    times[times > limit] = math.inf
    _check_overflow(terrain, times)
    return field, times


def blank(terrain: Terrain) -> Times:
    """A working field in which nothing is reached."""
    return np.where(terrain.passable, math.inf, math.nan)


def lower(terrain: Terrain, field: Times, cells: Cells, times: Times, limit: float, workers: int = 1) -> None:
    """Offer times to cells of a working field and spread the gain, at the cost of the cells that change."""
    wave = _wave(terrain, field.reshape(-1), limit, workers)
    wave.offer(np.ascontiguousarray(cells, np.int64), np.ascontiguousarray(times, np.float64))
    while wave.advance():
        pass
    if isinstance(wave, delta_stepping.Wave):
        wave.withdraw()
    _check_overflow(terrain, field.reshape(-1))


def lower_ranks(
    terrain: Terrain, field: Times, ranks: Ranks, cells: Cells, offers: Ranks, limit: float
) -> None:
    """Offer ranks to cells of a working field whose times are final, and spread them along the quickest ways.

    `ranks` holds UINT32_MAX where a cell has none yet.
    """
    cells, offers = np.ascontiguousarray(cells, np.int64), np.ascontiguousarray(offers, np.uint32)
    if suits(terrain):
        wave = tile_sweeping.Wave(terrain.graph, field, limit, 1, TILE_GRAIN, ranks)
        wave.offer_ranks(cells, offers)
        while wave.advance():
            pass
    else:
        flood_ranks(terrain.graph, field.reshape(-1), ranks.reshape(-1), cells, offers)


def _wave(
    terrain: Terrain,
    field: Times,
    limit: float,
    workers: int,
    ranks: Ranks | None = None,
    goals: Cells | None = None,
    objects: NDArray[Any] | None = None,
) -> Wave:
    """Both methods give the same times and ranks, to the last bit."""
    if suits(terrain):
        return tile_sweeping.Wave(terrain.graph, field, limit, workers, TILE_GRAIN, ranks, goals, objects)
    return delta_stepping.Wave(terrain.graph, field, limit, workers, GRAIN, ranks, goals)


def _begin(wave: Wave, size: int, cells: Cells) -> Wave:
    for part in slices(size):
        wave.clear(part.start, part.stop)
    for part in slices(len(cells)):
        wave.add_sources(cells[part])
    return wave


def _check_overflow(terrain: Terrain, times: Times) -> None:
    if terrain.graph.may_overflow and any(sys.float_info.max in times[part] for part in slices(times.size)):
        raise overflow(times.dtype)
