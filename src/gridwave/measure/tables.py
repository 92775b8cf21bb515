"""A field summed up for each label. It is read a box at a time, so it may be larger than memory."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, notify
from gridwave.formats.lazy import Box, LazyGrid, cell_in, corner_of
from gridwave.formats.raster import Raster
from gridwave.formats.views import as_lazy, as_numbers, grid_of
from gridwave.measure.places import open_cells
from gridwave.measure.plan import Plan

_DENSE = 1 << 22  # Labels below this find their row in an array, and others by bisection.


class Table(dict[str, Any]):
    """A dict of columns. `totals` has the sums over all rows, and over the cells that belong to none."""

    totals: dict[str, Any]


def is_reached(times: NDArray[Any]) -> NDArray[np.bool_]:
    """For a field of times or of steps."""
    return times < math.inf if times.dtype.kind == "f" else times >= 0


def or_infinity(times: NDArray[Any]) -> NDArray[np.float64]:
    """Times or steps, with infinity where a cell is not reached."""
    return np.where(is_reached(times), times, math.inf)


def tabulate(
    plan: Plan,
    times: object,
    labels: object,
    rows: NDArray[Any],
    names: dict[int, str],
    weights: object,
    bands: list[float],
) -> Table:
    """`rows` are the labels of all the sources. They and the bands are in ascending order."""
    limits = {f"within_{band:.10g}": band for band in bands}
    weighing = None if weights is None else _weighing(plan, weights)
    sums = {name: np.zeros(len(rows)) for name in ("cells", "time", "weight", *limits)}
    farthest, left = np.full(len(rows), -math.inf), {"weight_blocked": 0.0, "weight_not_reached": 0.0}
    label_grid, passable = as_lazy(labels, "labels"), open_cells(plan)
    for box, part in as_lazy(times, "times").parts():
        reached = is_reached(part)
        row = _rows_of(label_grid.read(box)[reached], rows)
        time, weight = part[reached].astype(np.float64), None
        if weighing is not None:
            every, is_open = _weights_in(weighing, box), passable.read(box)
            weight = every[reached]
            left["weight_blocked"] += float(every[~is_open].sum())
            left["weight_not_reached"] += float(every[is_open & ~reached].sum())
        addends: dict[str, Any] = {"cells": None, "time": time, "weight": weight}
        addends |= {name: (time <= band) * (1 if weight is None else weight) for name, band in limits.items()}
        for name, values in addends.items():
            sums[name] += np.bincount(row, values, len(rows))
        np.maximum.at(farthest, row, time)

    cells = sums["cells"].astype(np.int64)
    table = Table(label=rows, name=[names.get(label, "") for label in rows.tolist()], cells=cells)
    table["mean"] = np.divide(sums["time"], cells, out=np.full(len(rows), math.nan), where=cells > 0)
    table["farthest"] = np.where(cells > 0, farthest, math.nan)
    summed = [*limits] if weighing is None else ["weight", *limits]
    table.update({name: sums[name].astype(np.int64) if weighing is None else sums[name] for name in summed})
    total = int(cells.sum())
    table.totals = {"cells": total, "mean": float(sums["time"].sum()) / total if total else None}
    table.totals |= {name: table[name].sum().item() for name in summed}
    if weighing is not None:
        table.totals |= left
        if any(left.values()):
            blocked, unreached = left.values()
            notify(
                f"{weighing.name}: a weight of {blocked:,.6g} lies on blocked cells, and {unreached:,.6g} on "
                "cells that are not reached, so no row holds them"
            )
    return table


def _weighing(plan: Plan, weights: object) -> LazyGrid:
    raster = weights if isinstance(weights, Raster) else Raster(weights, None)
    grid = as_numbers(grid_of(raster, "weights"), "weights")
    plan.check_beside(grid, raster.geometry)
    return grid


def _rows_of(labels: NDArray[Any], rows: NDArray[Any]) -> NDArray[np.intp]:
    if len(rows) == 0 or rows[-1] >= _DENSE:
        return np.searchsorted(rows, labels)
    row_of = np.zeros(int(rows[-1]) + 1, np.intp)
    row_of[rows] = np.arange(len(rows))
    return row_of.take(labels)


def _weights_in(grid: LazyGrid, box: Box) -> NDArray[np.float64]:
    """No-data and NaN weigh nothing."""
    weights = np.ma.filled(grid.read(box), 0).astype(np.float64)
    weights[np.isnan(weights)] = 0
    if (wrong := (weights < 0) | (weights == math.inf)).any():
        cell = ",".join(map(str, cell_in(corner_of(box), wrong)))
        raise InputError(
            f"{grid.name}: a weight is finite and 0 or more, found {weights[wrong][0]:g} at {cell}: "
            "if that stands for no data, declare it so"
        )
    return weights
