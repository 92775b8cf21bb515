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
def flood_ranks(
    lattice: Lattice,
    passable: NDArray[np.uint8],
    field: NDArray[Any],
    ranks: NDArray[np.uint32],
    cells: NDArray[np.int64],
    offers: NDArray[np.uint32],
) -> None: ...
