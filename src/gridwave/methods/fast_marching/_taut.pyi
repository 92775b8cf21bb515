import numpy as np
from numpy.typing import NDArray

from gridwave.grid._lattice import Lattice
from gridwave.methods.terrain import Terrain

def pull_taut(
    terrain: Terrain,
    gates: Lattice,
    cells: NDArray[np.int64],
    centres: NDArray[np.float64],
    points: NDArray[np.float64],
) -> tuple[NDArray[np.float64], NDArray[np.float64], float]: ...
