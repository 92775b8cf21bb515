import numpy as np
from numpy.typing import NDArray

from gridwave.grid._lattice import Lattice
from gridwave.grid.options import Progress
from gridwave.methods.terrain import Terrain

def fill(
    terrain: Terrain,
    lattice: Lattice,
    changes: NDArray[np.int8],
    seeds: NDArray[np.int64],
    times: NDArray[np.float64],
    arrivals: NDArray[np.uint16],
    origins: NDArray[np.uint32] | None,
    width: float,
    limit: float,
    horizon: float,
    goal: int,
    progress: Progress | None,
) -> bool: ...
