from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.neighbourhood import Neighbourhood
from gridwave.methods.bfs.jumps import Jump

class Tiling:
    def __init__(
        self, hood: Neighbourhood, sides: Sequence[int], counts: Sequence[int], walled: bool
    ) -> None: ...
    def set_jumps(self, jumps: list[Jump], open_jumps: NDArray[np.uint64]) -> None: ...
