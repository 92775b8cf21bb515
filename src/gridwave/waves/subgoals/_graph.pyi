import numpy as np
from numpy.typing import NDArray

class SubgoalGraph:
    def __init__(
        self, passable: NDArray[np.bool_], down: float, across: float, diagonal: bool, cut_corners: bool
    ) -> None: ...
    @property
    def count(self) -> int: ...
    def edges(self) -> tuple[NDArray[np.int32], NDArray[np.float64]]: ...
