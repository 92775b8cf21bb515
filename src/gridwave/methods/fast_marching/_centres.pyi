import numpy as np
from numpy.typing import NDArray

from gridwave.methods.fast_marching._march import March

class Centres:
    def __init__(
        self,
        march: March,
        times: NDArray[np.float64],
        ranks: NDArray[np.uint32] | None,
        origin_ranks: NDArray[np.uint32] | None,
    ) -> None: ...
    def find(self, shape: tuple[int, ...], first: int, last: int) -> None: ...
