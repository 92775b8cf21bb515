import numpy as np
from numpy.typing import NDArray

from gridwave.methods._graph import Graph

def settle_ties(
    graph: Graph, field: NDArray[np.float64], ranks: NDArray[np.uint32], disputed: NDArray[np.int64]
) -> None: ...
def flood_ranks(
    graph: Graph,
    field: NDArray[np.float64],
    ranks: NDArray[np.uint32],
    cells: NDArray[np.int64],
    offers: NDArray[np.uint32],
) -> None: ...
