import numpy as np
from numpy.typing import NDArray

from gridwave.grid._lattice import Lattice
from gridwave.methods.fast_marching.points import Points
from gridwave.methods.fast_marching.wave import Field
from gridwave.methods.terrain import Terrain

def search(
    terrain: Terrain,
    gates: Lattice,
    points: Points,
    sources: NDArray[np.int64],
    field: Field,
    goal: int,
    weight: float,
    most: float,
) -> NDArray[np.int64] | None: ...
