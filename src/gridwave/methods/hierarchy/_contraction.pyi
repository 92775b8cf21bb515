from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from gridwave.methods.hierarchy._hierarchy import Hierarchy

def contract(
    count: int,
    ends: NDArray[np.int32],
    lengths: NDArray[np.float64],
    effort: float,
    progress: Callable[[int, int], object] | None,
) -> Hierarchy | None: ...
