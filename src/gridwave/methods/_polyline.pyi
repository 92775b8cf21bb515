import numpy as np
from numpy.typing import NDArray

from gridwave.grid._lattice import Lattice
from gridwave.grid.arrays import Mask

def cells_along(lattice: Lattice, passable: Mask, points: NDArray[np.float64]) -> NDArray[np.int64]: ...
def length_of(points: NDArray[np.float64], sides: NDArray[np.float64]) -> float: ...
