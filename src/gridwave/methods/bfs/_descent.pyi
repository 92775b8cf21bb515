from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid._lattice import Lattice

def walk_down(lattice: Lattice, field: NDArray[Any], cell: int, walk: NDArray[np.int64]) -> int: ...
