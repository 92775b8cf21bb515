import numpy as np
from numpy.typing import NDArray

from gridwave.grid.arrays import Mask

class Walls:
    def __init__(self, passable: Mask, size_y: float, size_x: float, squeeze: bool) -> None: ...
    def corners(self) -> NDArray[np.uint32]: ...
