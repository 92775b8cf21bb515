from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.methods._graph import Graph

def trace_back(
    graph: Graph,
    field: NDArray[Any],
    ranks: NDArray[np.uint32] | None,
    seeds: NDArray[np.int64],
    seed_ranks: NDArray[np.uint32] | None,
    cell: int,
) -> tuple[NDArray[np.int64], NDArray[np.float64]]: ...
