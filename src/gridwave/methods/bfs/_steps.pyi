from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.methods.bfs._tiled import TiledMask

def run_steps(
    tiled: TiledMask,
    field: NDArray[Any] | None,
    cells: NDArray[np.int64],
    times: NDArray[np.int64],
    limit: int,
) -> int: ...
