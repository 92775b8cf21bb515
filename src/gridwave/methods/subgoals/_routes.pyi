import numpy as np
from numpy.typing import NDArray

from gridwave.methods.hierarchy._hierarchy import Hierarchy
from gridwave.methods.subgoals._graph import SubgoalGraph

class SubgoalSearch:
    def __init__(self, graph: SubgoalGraph, hierarchy: Hierarchy) -> None: ...
    @property
    def work(self) -> int: ...
    def lengths(
        self, starts: NDArray[np.int64], goals: NDArray[np.int64], out: NDArray[np.float64]
    ) -> None: ...
    def route(self, start: int, goal: int, limit: float) -> tuple[NDArray[np.int64] | None, float]: ...
