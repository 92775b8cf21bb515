import numpy as np
from numpy.typing import NDArray

def spread(
    days: NDArray[np.int32],
    unreached: int,
    sources: NDArray[np.int64],
    moves: NDArray[np.int64],
    capacity: int,
    in_turn: bool,
) -> int: ...
