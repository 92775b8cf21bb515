import numpy as np
from numpy.typing import NDArray

def fewest_moves(
    faces: NDArray[np.uint32],
    stacks: NDArray[np.uint8],
    enough: int,
    climbs: bool,
    checks_entrance: bool,
    keeps_marks: bool,
) -> int: ...
