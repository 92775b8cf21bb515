import numpy as np
from numpy.typing import NDArray

from gridwave.methods.cones._walls import Walls

class Search:
    def __init__(
        self,
        walls: Walls,
        budget: int,
        at_cells: NDArray[np.float32] | None = None,
        at_corners: NDArray[np.float32] | None = None,
    ) -> None: ...
    @property
    def work(self) -> int: ...
    def lengths(
        self, starts: NDArray[np.int64], goals: NDArray[np.int64], out: NDArray[np.float64]
    ) -> None: ...
    def route(self, start: int, goal: int, limit: float) -> tuple[NDArray[np.float64] | None, float]: ...
