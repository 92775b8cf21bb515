"""Marching in one window of a larger grid, from the cells that its neighbours have reached.

With its time, such a cell brings its *front*, a record of two parts. `to_origin` leads to the source that its
way starts from. `lags` say how much later than the centre each vertex on the cell is, in units of which LAGS
make the way from the centre to a corner. So the march goes on from the very vertices where it stopped.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.methods.fast_marching import mesh
from gridwave.methods.fast_marching._centres import Centres
from gridwave.methods.fast_marching._grid_bound import hold_to_grid
from gridwave.methods.fast_marching._march import March
from gridwave.methods.fast_marching._rims import describe_cells
from gridwave.methods.fast_marching._seeds import plant
from gridwave.methods.fast_marching.wave import Field, clear_past
from gridwave.methods.terrain import Terrain

LAGS = 32767


def spread_window(
    terrain: Terrain,
    cells: NDArray[np.int64],
    times: NDArray[np.float64],
    fronts: NDArray[np.void] | None,
    ranks: NDArray[np.uint32] | None,
    limit: float,
) -> tuple[Field, NDArray[np.void]]:
    """March on one thread from distinct flat cells, and return the field and each cell's front as bytes.

    A cell whose time is 0 is a source. Its front may be zeros, and `fronts` is None if all are sources.
    """
    shape, layout = terrain.hood.shape, mesh.lay_out(terrain, is_open=False, workers=1)
    spots = layout.spots(of_middle=False)
    record = np.dtype([("to_origin", np.int32, (len(shape),)), ("lags", np.int16, (len(spots),))])
    given: NDArray[Any] = np.zeros(len(cells), record) if fronts is None else fronts.view(record)
    positions, origins, origin_ranks = _origins(np.unravel_index(cells, shape), given["to_origin"], ranks)

    # The ways to the window may have crossed cheaper ground than any that it holds.
    lengths = np.linalg.norm(given["to_origin"] * np.array(terrain.spacing), axis=1)
    least = np.min(times[lengths > 0] / lengths[lengths > 0], initial=terrain.least_cost)
    layout = layout._replace(terrain=replace(terrain, least_cost=float(least)))

    march = March(layout, mesh.allocate(layout, positions), limit, 1, None)
    unit = math.hypot(*terrain.spacing) / 2 / LAGS
    sources, others = np.flatnonzero(times == 0), np.flatnonzero(times)
    costs = np.ones(len(others)) if terrain.cost is None else terrain.cost.reshape(-1)[cells[others]]
    # Several cells offer a vertex the same time. Lags shrink a little, so that the cell that the wave came
    # through is first, and gives the vertex its origin.
    corners = times[others, None] + given["lags"][others] * (0.999 * unit * costs.astype(np.float64))[:, None]
    plant(march, cells[sources], origins[sources], layout.spots(of_middle=True), None)
    plant(march, cells[others], origins[others], spots, np.maximum(corners, 0))
    march.spread(-1)

    found, numbers = np.empty(terrain.passable.size), np.zeros(terrain.passable.size, np.uint32)
    Centres(march, found, numbers, np.arange(max(len(positions), 1), dtype=np.uint32)).find(
        shape, 0, shape[0]
    )
    is_first = times <= found[cells]
    found[cells[is_first]], numbers[cells[is_first]] = times[is_first], origins[is_first]
    hold_to_grid(march, shape, mesh.half_steps(terrain), Field(found, numbers))
    clear_past(terrain, Field(found), limit)

    new: NDArray[Any] = np.zeros(len(found), record)
    describe_cells(march, spots, 1 / unit, found, numbers, positions, new["lags"], new["to_origin"])
    found_ranks = (
        None if origin_ranks is None else np.append(origin_ranks, np.uint32(0))[numbers] * (found < math.inf)
    )
    return Field(found, found_ranks), new.view(f"V{record.itemsize}")


def _origins(
    places: tuple[NDArray[np.intp], ...], to_origins: NDArray[np.int32], ranks: NDArray[np.uint32] | None
) -> tuple[NDArray[np.int64], NDArray[np.uint32], NDArray[np.uint32] | None]:
    """The positions of the distinct origins, least rank first; the number of each cell's; and their ranks."""
    positions = np.stack(places, axis=1) + to_origins
    order = np.lexsort((*positions.T, *([] if ranks is None else [ranks])))
    is_new = np.ones(len(order), bool)
    is_new[1:] = np.diff(positions[order], axis=0).any(axis=1)
    if ranks is not None:
        is_new[1:] |= np.diff(ranks[order]) != 0
    origins = np.empty(len(order), np.uint32)
    origins[order] = np.cumsum(is_new) - 1
    return positions[order[is_new]], origins, None if ranks is None else ranks[order[is_new]]
