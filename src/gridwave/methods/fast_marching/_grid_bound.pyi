import numpy as np
from numpy.typing import NDArray

from gridwave.methods.fast_marching._march import March
from gridwave.methods.fast_marching.wave import Field

def hold_to_grid(march: March, shape: tuple[int, ...], halves: NDArray[np.float64], field: Field) -> None: ...
