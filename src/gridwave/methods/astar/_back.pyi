from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.methods._graph import Graph

class Tracer:
    def __init__(
        self,
        graph: Graph,
        field: NDArray[Any],
        ranks: NDArray[np.uint32] | None,
        seeds: NDArray[np.int64],
        seed_ranks: NDArray[np.uint32] | None,
    ) -> None: ...
    def trace(self, cell: int, is_timed: bool = False) -> tuple[NDArray[np.int64], Any]: ...
