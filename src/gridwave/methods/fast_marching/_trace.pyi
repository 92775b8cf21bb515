import numpy as np
from numpy.typing import NDArray

from gridwave.methods.terrain import Terrain

def trace(
    terrain: Terrain,
    cell: int,
    times: NDArray[np.float64],
    origins: NDArray[np.uint32] | None,
    arrivals: NDArray[np.uint16],
    offsets: NDArray[np.int64],
) -> tuple[NDArray[np.float64], NDArray[np.int64]]: ...
