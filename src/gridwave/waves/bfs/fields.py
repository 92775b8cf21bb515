"""Running the wave of steps on arguments that are already checked."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gridwave.errors import InputError
from gridwave.grid.arrays import Mask
from gridwave.grid.neighbourhood import Neighbourhood
from gridwave.grid.options import Progress
from gridwave.waves.bfs._labels import run_labels
from gridwave.waves.bfs._steps import run_steps
from gridwave.waves.bfs._tiled import TiledMask
from gridwave.waves.bfs.tiling import tiling_of

NO_LIMIT = 2**62


def whole_steps(limit: float) -> int:
    return int(min(limit, NO_LIMIT))


def fill_steps(
    field: NDArray[Any],
    passable: Mask,
    sources: NDArray[Any],
    hood: Neighbourhood,
    limit: float,
    workers: int,
    progress: Progress | None,
) -> None:
    """Write each cell's step into `field`, from sources that are a mask or flat indices."""
    tiled, last = _run(field, passable, sources, hood, _stop(field, limit), workers, progress)
    _check_fit(field, last)
    tiled.watch.report_done()


def steps_to_fill(passable: Mask, sources: NDArray[Any], hood: Neighbourhood, workers: int) -> int | None:
    tiled, last = _run(None, passable, sources, hood, NO_LIMIT, workers, None)
    return max(last, 0) if tiled.all_reached() else None


def fill_labels(
    field: NDArray[Any],
    passable: Mask,
    labels: NDArray[Any],
    hood: Neighbourhood,
    limit: float,
    workers: int,
    progress: Progress | None,
) -> None:
    """Write the label of each cell's nearest seed into `field`. No label is negative or too large for it."""
    cells = np.flatnonzero(np.logical_and(labels, passable))
    values = labels.reshape(-1)[cells]
    order = np.argsort(values, kind="stable")
    cells, values = cells[order], values[order].astype(np.uint64)
    ends = np.flatnonzero(values != np.append(values[1:], np.uint64(0))).astype(np.int64) + 1
    tiled = TiledMask(tiling_of(hood), passable, None, workers, progress)
    run_labels(tiled, field, cells, ends, values[ends - 1], whole_steps(limit))
    tiled.watch.report_done()


def seeded_distance(
    passable: Mask,
    cells: NDArray[np.int64],
    times: NDArray[np.int64],
    hood: Neighbourhood,
    *,
    limit: float = math.inf,
    dtype: DTypeLike = np.int32,
    workers: int = 1,
) -> NDArray[Any]:
    """Steps from seeds that enter at times of their own: flat `cells[i]` at `times[i]`, unless blocked."""
    field = np.empty(passable.shape, np.dtype(dtype).newbyteorder("="))
    if field.size:
        order = _ascending(times)
        tiled = TiledMask(tiling_of(hood), passable, None, workers, None)
        _check_fit(field, run_steps(tiled, field, cells[order], times[order], _stop(field, limit)))
    return field.astype(dtype, copy=False)


def _ascending(times: NDArray[np.int64]) -> NDArray[np.intp]:
    """The order that sorts them. NumPy sorts 16 bits by radix, and a block's times seldom span more."""
    if len(times) and np.ptp(times) < 2**16:
        return np.argsort((times - times.min()).astype(np.uint16), kind="stable")
    return np.argsort(times)


def _run(
    field: NDArray[Any] | None,
    passable: Mask,
    sources: NDArray[Any],
    hood: Neighbourhood,
    limit: int,
    workers: int,
    progress: Progress | None,
) -> tuple[TiledMask, int]:
    """The packed mask as the wave leaves it, and the last step that reached a cell."""
    mask, cells = (sources, np.empty(0, np.int64)) if sources.dtype.kind == "b" else (None, sources)
    tiled = TiledMask(tiling_of(hood), passable, mask, workers, progress)
    return tiled, run_steps(tiled, field, cells, np.zeros(len(cells), np.int64), limit)


def _largest(field: NDArray[Any]) -> int:
    return (1 << 8 * field.itemsize - 1) - 1


def _stop(field: NDArray[Any], limit: float) -> int:
    """The last step to take. One past what the field holds is enough to show that it is too narrow."""
    return min(whole_steps(limit), _largest(field) + 1)


def _check_fit(field: NDArray[Any], last: int) -> None:
    if last > _largest(field):
        raise InputError(
            f"a distance exceeds {_largest(field)}, the largest that {field.dtype} holds: "
            "choose a wider dtype, or set a limit"
        )
