from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.methods.terrain import Terrain

LAYER_TYPES: dict[str, int]

class Graph:
    @property
    def may_overflow(self) -> bool: ...
    def __init__(self, terrain: Terrain) -> None: ...
    def with_crossed(self, ends: NDArray[np.int64]) -> NDArray[np.int64]: ...

def coordinates(cells: NDArray[np.int64], shape: tuple[int, ...]) -> NDArray[np.int64]: ...
def value_range(values: NDArray[Any], passable: NDArray[np.uint8]) -> tuple[float, float]: ...
