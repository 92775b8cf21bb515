from typing import Any

from numpy.typing import NDArray

from gridwave.grid._lattice import Lattice
from gridwave.grid.arrays import Mask
from gridwave.methods.bfs._tiled import TiledMask

def run_many_labels(
    tiled: TiledMask, lattice: Lattice, passable: Mask, field: NDArray[Any], limit: int
) -> None: ...
