from gridwave.grid._watch import Watch
from gridwave.grid.arrays import Mask
from gridwave.grid.options import Progress
from gridwave.methods.bfs._tiling import Tiling

class TiledMask:
    watch: Watch
    def __init__(
        self, tiling: Tiling, passable: Mask, sources: Mask | None, workers: int, progress: Progress | None
    ) -> None: ...
    def all_reached(self) -> bool: ...
