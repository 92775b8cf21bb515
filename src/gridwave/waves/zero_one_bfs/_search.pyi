import numpy as np
from numpy.typing import NDArray

from gridwave.grid._lattice import Lattice

def pay_tolls(
    lattice: Lattice, toll: NDArray[np.uint8], sources: NDArray[np.int64], totals: NDArray[np.int32]
) -> None: ...
