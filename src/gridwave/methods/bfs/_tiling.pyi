from collections.abc import Sequence

from gridwave.grid.neighbourhood import Neighbourhood

class Tiling:
    def __init__(
        self, hood: Neighbourhood, sides: Sequence[int], counts: Sequence[int], walled: bool
    ) -> None: ...
