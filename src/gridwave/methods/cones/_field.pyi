import numpy as np
from numpy.typing import NDArray

from gridwave.grid.options import Progress
from gridwave.methods.cones._walls import Walls

class Wave:
    def __init__(
        self,
        walls: Walls,
        seeds: NDArray[np.int64],
        times: NDArray[np.float64],
        labels: NDArray[np.uint32] | None,
        limit: float,
        workers: int,
        progress: Progress | None,
        total: int,
    ) -> None: ...
    def trace(self, cell: int) -> NDArray[np.float64]: ...
