"""The moves between cells, as a run records them and as a window takes them."""

from typing import Any, NamedTuple

from gridwave.blocks.layout import Reach
from gridwave.blocks.method import Frame


class Moves(NamedTuple):
    connectivity: int
    cut_corners: bool
    periodic: tuple[bool, ...]  # for each axis of the grid
    is_sixteen: bool

    @property
    def reach(self) -> Reach:
        return Reach(2 if self.is_sixteen else 1, self.connectivity, self.periodic)

    def parameters(self) -> dict[str, Any]:
        return {
            "connectivity": self.connectivity,
            "cut_corners": self.cut_corners,
            "periodic": list(self.periodic),
        }

    def within(self, frame: Frame) -> dict[str, Any]:
        """The arguments of `as_terrain` for a window."""
        place = {"periodic": frame.periodic, "origin": frame.corner, "whole": frame.whole}
        if self.is_sixteen:
            return {"moves": "16-way", **place}
        return {"connectivity": self.connectivity, "cut_corners": self.cut_corners, **place}
