import numpy as np
from numpy.typing import NDArray

from gridwave.grid._lattice import Lattice

def run_zero_one_bfs(
    lattice: Lattice, weights: NDArray[np.uint8], sources: NDArray[np.int64], totals: NDArray[np.int32]
) -> None: ...
