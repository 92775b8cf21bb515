import numpy as np
from numpy.typing import NDArray

from gridwave.methods.cones._walls import Walls
from gridwave.methods.hierarchy._hierarchy import Hierarchy

def find_edges(
    walls: Walls, corners: NDArray[np.uint32], most: int, effort: int
) -> tuple[NDArray[np.int32], NDArray[np.float64]] | None: ...

class HierarchySearch:
    def __init__(self, walls: Walls, corners: NDArray[np.uint32], hierarchy: Hierarchy) -> None: ...
    @property
    def work(self) -> int: ...
    def lengths(
        self, starts: NDArray[np.int64], goals: NDArray[np.int64], out: NDArray[np.float64]
    ) -> None: ...
    def route(self, start: int, goal: int, limit: float) -> tuple[NDArray[np.float64] | None, float]: ...
