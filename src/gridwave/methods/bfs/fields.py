"""Running the wave of steps on arguments that are already checked."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gridwave.errors import InputError
from gridwave.grid.arrays import Mask
from gridwave.grid.neighbourhood import Neighbourhood, lattice_of
from gridwave.grid.options import Progress
from gridwave.methods.bfs._labels import run_labels
from gridwave.methods.bfs._many_labels import run_many_labels
from gridwave.methods.bfs._steps import run_steps
from gridwave.methods.bfs._tiled import TiledMask
from gridwave.methods.bfs.tiling import tiling_of

NO_LIMIT = 2**62
FEW_LABELS = 8
CELLS_TO_A_LABEL = 500  # with fewer, labels share too many tiles to be worth moving in groups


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
    check_fit(field.dtype, last)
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
    seeded = np.logical_and(labels, passable, order="C")
    if not hood.listed and _has_many_labels(labels, seeded):
        np.multiply(labels, seeded, out=field, casting="unsafe")
        tiled = TiledMask(tiling_of(hood), passable, seeded, workers, progress)
        del seeded
        run_many_labels(tiled, lattice_of(hood), passable, field, whole_steps(limit))
    else:
        cells = np.flatnonzero(seeded)
        del seeded
        tiled = TiledMask(tiling_of(hood), passable, None, workers, progress)
        run_labels(tiled, field, *_in_groups(cells, labels.flat[cells]), whole_steps(limit))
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
        check_fit(field.dtype, run_steps(tiled, field, cells[order], times[order], _stop(field, limit)))
    return field.astype(dtype, copy=False)


def _has_many_labels(labels: NDArray[Any], seeded: Mask) -> bool:
    """Whether the labels may be many. They are no more than the seeds, and no more than the largest label."""
    few = FEW_LABELS + labels.size // CELLS_TO_A_LABEL
    return int(np.count_nonzero(seeded)) > few and int(labels.max()) > few


def _in_groups(
    cells: NDArray[np.int64], labels: NDArray[Any]
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.uint64]]:
    """The cells in the order of their labels, where each label's cells end, and those labels."""
    order = np.argsort(labels, kind="stable")
    ascending = labels[order].astype(np.uint64)
    ends = np.flatnonzero(ascending != np.append(ascending[1:], np.uint64(0))) + 1
    return cells[order], ends, ascending[ends - 1]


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


def _largest(dtype: np.dtype[Any]) -> int:
    return (1 << 8 * dtype.itemsize - 1) - 1


def _stop(field: NDArray[Any], limit: float) -> int:
    """The last step to take. One past what the field holds is enough to show that it is too narrow."""
    return min(whole_steps(limit), _largest(field.dtype) + 1)


def check_fit(dtype: np.dtype[Any], last: int) -> None:
    if last > _largest(dtype):
        raise InputError(
            f"a distance exceeds {_largest(dtype)}, the largest that {dtype} holds: "
            "choose a wider dtype, or set a limit"
        )
