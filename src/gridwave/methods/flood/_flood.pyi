import numpy as np
from numpy.typing import NDArray

from gridwave.grid._lattice import Lattice
from gridwave.methods._graph import Graph

def number_pieces(lattice: Lattice, passable: NDArray[np.uint8], pieces: NDArray[np.int32]) -> int: ...
def find_arrivals(
    graph: Graph,
    times: NDArray[np.float64],
    ranks: NDArray[np.uint32] | None,
    seeds: NDArray[np.int64],
    moves: NDArray[np.int32],
) -> None: ...
