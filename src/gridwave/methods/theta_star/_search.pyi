import numpy as np
from numpy.typing import NDArray

from gridwave.grid._lattice import Lattice
from gridwave.grid.options import Progress
from gridwave.methods.fast_marching.wave import Field
from gridwave.methods.terrain import Terrain

def fill(
    terrain: Terrain,
    gates: Lattice,
    halves: NDArray[np.float64],
    sources: NDArray[np.int64],
    field: Field,
    parents: NDArray[np.int64],
    limit: float,
    goal: int,
    progress: Progress | None,
) -> None: ...
def cells_between(terrain: Terrain, gates: Lattice, start: int, end: int) -> list[int]: ...
