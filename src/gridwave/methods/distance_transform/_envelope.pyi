from typing import Any

import numpy as np
from numpy.typing import NDArray

def lower_lines(squares: NDArray[np.float64], labels: NDArray[Any], side: float) -> None: ...
