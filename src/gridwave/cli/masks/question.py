"""What `gridwave distance` asks of a wave, and what it gets back, in memory and in blocks alike."""

from pathlib import Path
from typing import NamedTuple

from gridwave.cli.masks.inputs import Inputs
from gridwave.cli.masks.request import Machines
from gridwave.cli.masks.scale import Scale
from gridwave.cli.masks.sources import Sources
from gridwave.formats.lazy import LazyGrid
from gridwave.grid.arrays import Cell


class Question(NamedTuple):
    inputs: Inputs
    scale: Scale
    sources: Sources
    nearest: Path | None
    machines: Machines

    @property
    def counts_steps(self) -> bool:
        return not (any(self.scale) or self.inputs.request.is_timed)

    def beyond_blocks(self) -> dict[str, object]:
        """The flags that need the whole grid in memory."""
        request = self.inputs.request
        return {
            "--labels": self.inputs.labels,
            "--nearest": self.nearest,
            "--any-angle": request.any_angle,
            "--elevation": request.elevation,
            "--clearance": request.clearance,
        }


class Reach(NamedTuple):
    """How far a wave came. Of several cells that are equally far, `farthest` is the first in C order."""

    cells: int
    distance: float
    farthest: Cell | None


class Answer(NamedTuple):
    rule: str
    passable_cells: int
    passable: LazyGrid
    distances: LazyGrid  # steps or times
    reach: Reach
    labels: LazyGrid | None = None
    largest_label: int = 0
