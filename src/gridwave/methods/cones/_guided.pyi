import numpy as np
from numpy.typing import NDArray

from gridwave.methods.cones._visibility import CornerSearch
from gridwave.methods.cones._walls import Walls

class CornerGraph:
    def __init__(self, count: int, ends: NDArray[np.int32], lengths: NDArray[np.float64]) -> None: ...

class GuidedSearch(CornerSearch):
    def __init__(self, walls: Walls, corners: NDArray[np.uint32], graph: CornerGraph) -> None: ...
