"""The public `read_scenario`."""

import os
from pathlib import Path
from typing import NamedTuple

from gridwave.errors import InputError
from gridwave.formats.kinds import movingai
from gridwave.formats.lazy import Shape, sides
from gridwave.formats.text import text_of


class Scenario(NamedTuple):
    path: Path
    map_name: str
    shape: Shape | None  # that of its map, which a voxel scenario does not give
    queries: list[movingai.Query]
    rounding: float  # how far a published length may be off, where it has only two decimals

    def check_fit(self, shape: Shape) -> None:
        """Refuse a grid that is not of the size of its map."""
        if self.shape not in (None, shape):
            raise InputError(
                f"{self.path}: it is for a map of {sides(self.shape or ())}, but the grid is {sides(shape)}"
            )
        for query in self.queries:
            for role, cell in (("start", query.start), ("goal", query.goal)):
                if len(cell) != len(shape) or any(x >= side for x, side in zip(cell, shape, strict=True)):
                    raise InputError(
                        f"{self.path}: line {query.line}: {role} {','.join(map(str, cell))} is outside the "
                        f"grid of {sides(shape)}"
                    )


def read_scenario(path: str | os.PathLike[str]) -> Scenario:
    """Read a Moving AI scenario. Each of its `queries` has a `line`, a `start`, a `goal` and a `length`."""
    with text_of(Path(path)) as text:
        return Scenario(Path(path), *movingai.read_scenario(text))
