from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.methods.bfs._tiled import TiledMask

def run_labels(
    tiled: TiledMask,
    field: NDArray[Any],
    cells: NDArray[np.int64],
    ends: NDArray[np.int64],
    labels: NDArray[np.uint64],
    limit: int,
) -> None: ...
