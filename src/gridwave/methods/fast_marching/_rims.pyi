import numpy as np
from numpy.typing import NDArray

from gridwave.methods.fast_marching._march import March

def describe_cells(
    march: March,
    spots: NDArray[np.int64],
    per_unit: float,
    times: NDArray[np.float64],
    origins: NDArray[np.uint32],
    positions: NDArray[np.int64],
    lags: NDArray[np.int16],
    to_origins: NDArray[np.int32],
) -> None: ...
