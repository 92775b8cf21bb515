import numpy as np
from numpy.typing import NDArray

from gridwave.grid.options import Progress
from gridwave.methods._graph import Graph

class Search:
    @property
    def settled(self) -> int: ...
    def __init__(self, graph: Graph) -> None: ...
    def aim(self, start: int, goal: int, limit: float) -> Search: ...
    def aim_back(
        self,
        cell: int,
        field: NDArray[np.float64],
        ranks: NDArray[np.uint32] | None,
        seeds: NDArray[np.int64],
        seed_ranks: NDArray[np.uint32] | None,
    ) -> Search: ...
    def advance(self, settled: int) -> bool: ...
    def trace(self) -> tuple[NDArray[np.int64], NDArray[np.float64]] | None: ...
    def measure(
        self, starts: NDArray[np.int64], goals: NDArray[np.int64], patience: int, pulse: Progress
    ) -> NDArray[np.float64]: ...
