"""The moves between cells, as a run records them and as a window takes them."""

from typing import Any, NamedTuple

from gridwave.blocks.layout import Reach
from gridwave.blocks.method import Frame
from gridwave.formats.lazy import Shape
from gridwave.grid.neighbourhood import Periodic, as_neighbourhood, as_periodic


class Moves(NamedTuple):
    connectivity: int
    cut_corners: bool
    periodic: tuple[bool, ...]
    name: str | None = None  # "16-way", which overrides the first two

    @property
    def reach(self) -> Reach:
        return Reach(2, 2, self.periodic) if self.name else Reach(1, self.connectivity, self.periodic)

    def parameters(self) -> dict[str, Any]:
        return {
            "moves": self.name,
            "connectivity": self.connectivity,
            "cut_corners": self.cut_corners,
            "periodic": list(self.periodic),
        }

    def within(self, frame: Frame) -> dict[str, Any]:
        """The arguments of `as_terrain` for a window."""
        place = {"periodic": frame.periodic, "origin": frame.corner, "whole": frame.whole}
        if self.name:
            return {"moves": self.name, **place}
        return {"connectivity": self.connectivity, "cut_corners": self.cut_corners, **place}


def as_moves(
    shape: Shape, connectivity: int, cut_corners: bool, periodic: Periodic, name: str | None
) -> Moves:
    hood = as_neighbourhood(shape, connectivity, cut_corners, periodic, name)
    return Moves(
        hood.connectivity,
        hood.cut_corners,
        as_periodic(periodic, len(shape)),
        name if hood.is_sixteen else None,
    )
