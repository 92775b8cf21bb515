import numpy as np
from numpy.typing import NDArray

from gridwave.methods.fast_marching._march import March

def plant(
    march: March,
    cells: NDArray[np.int64],
    origins: NDArray[np.uint32],
    spots: NDArray[np.int64],
    times: NDArray[np.float64] | None,
) -> None: ...
