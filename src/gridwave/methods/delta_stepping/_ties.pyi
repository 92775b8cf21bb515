import numpy as np
from numpy.typing import NDArray

from gridwave.methods._graph import Graph

def settle_ties(
    graph: Graph, field: NDArray[np.float64], ranks: NDArray[np.uint32], disputed: NDArray[np.int64]
) -> None: ...
