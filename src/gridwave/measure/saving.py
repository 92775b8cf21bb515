"""The outputs of a run: checked before the work, and written after it, all of them or none."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.formats.kind import Layer
from gridwave.formats.lazy import LazyGrid
from gridwave.formats.routes import Route, Routes
from gridwave.formats.saving import Outputs
from gridwave.grid.arrays import Mask
from gridwave.measure.request import Terminal


def save_field(
    outputs: Sequence[Path],
    field: LazyGrid,
    passable: LazyGrid,
    measure: str,
    largest: float,
    terminal: Terminal,
) -> None:
    """`largest` is the largest finite value of a field of steps, time or labels."""
    nodata = {"steps": -1, "time": np.inf, "labels": 0}[measure]
    with Outputs(terminal.note) as out:
        for path in outputs:
            with terminal.stage(f"Writing {path}") as progress:
                out.field(path, Layer(field, None, nodata, largest, passable), progress)


def save_route(
    outputs: Sequence[Path],
    route: Route,
    facts: dict[str, Any],
    grid: LazyGrid,
    passable: Mask,
    cost: NDArray[Any] | None,
) -> None:
    with Outputs(len) as out:
        for path in outputs:
            out.routes(path, Routes([route], grid, passable, cost, grid.geometry, False, None, None, facts))
