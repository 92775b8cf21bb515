"""Times from a count of steps, where every move takes the same time. Cells are flat indices."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.options import Progress
from gridwave.methods.bfs.fields import fill_labels, fill_steps
from gridwave.methods.rounding import with_slack
from gridwave.methods.terrain import Terrain

CHUNK = 1 << 16  # cells converted in one go, so that NumPy's copy of their steps stays in the cache


def fill(
    terrain: Terrain,
    cells: NDArray[np.int64],
    times: NDArray[np.float64],
    limit: float,
    workers: int,
    progress: Progress | None = None,
    ranks: NDArray[np.uint32] | None = None,
) -> None:
    """As `fields.fill`. The steps are added one by one, so that the times round as any other method's do."""
    step, hood, passable = terrain.even_step, terrain.hood, terrain.passable
    assert step is not None
    steps: NDArray[Any] = np.empty(passable.size, np.int32 if passable.size < 2**31 else np.int64)
    fill_steps(steps, passable, cells, hood, with_slack(limit) / step + 1, workers, progress)
    sums = np.cumsum(np.append(0, np.full(max(steps.max(), 0) + 1, step)))
    sums[sums > limit] = sums[-1] = np.inf  # a cell that is not reached has step -1, the last
    for start in range(0, steps.size, CHUNK):
        sums.take(steps[start : start + CHUNK], out=times.reshape(-1)[start : start + CHUNK], mode="wrap")
    if ranks is not None:
        seeded = ranks.reshape(passable.shape).copy()
        fill_labels(ranks, passable, seeded, hood, int(np.isfinite(sums).sum()) - 1, workers, None)
