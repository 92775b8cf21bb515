from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid._lattice import Lattice

def repair(
    lattice: Lattice,
    passable: NDArray[np.uint8],
    field: NDArray[Any],
    cells: NDArray[np.int64],
    steps: NDArray[np.int64],
    limit: int,
    most: int,
) -> bool: ...
