"""What the user asks for, as the flags give it, and the checks that need only the grid's shape."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from gridwave.errors import InputError
from gridwave.formats.kind import Hints
from gridwave.formats.lazy import Shape, sides
from gridwave.formats.passable import Rule
from gridwave.formats.text import Note
from gridwave.grid.arrays import Cell
from gridwave.grid.neighbourhood import as_neighbourhood
from gridwave.grid.options import Progress, as_bound


class Terminal(NamedTuple):
    """How the work speaks to the user while it runs. `stage(label)` gives the `progress` of one long step."""

    note: Note
    stage: Callable[[str], AbstractContextManager[Progress | None]]


@dataclass(frozen=True)
class Request:
    """What both commands take. None stands for a flag that was not given."""

    grid: Path
    hints: Hints
    rule: Rule
    connectivity: int | None
    cut_corners: bool | None
    periodic: tuple[int, ...] | str | None  # axes, or "all"
    spacing: tuple[float, ...] | None
    cost: Path | None
    limit: float | None
    outputs: tuple[Path, ...]

    def moves(self, shape: Shape) -> dict[str, Any]:
        """The keyword arguments that every wave takes."""
        axes = range(len(shape)) if isinstance(self.periodic, str) else self.periodic or ()
        for axis in axes:
            check_axis(axis, shape, "--periodic")
        if len(set(axes)) < len(axes):
            raise InputError(
                "--periodic names an axis twice: it takes the numbers of the axes that wrap round"
            )
        connectivity = 1 if self.connectivity is None else self.connectivity
        cut_corners = self.cut_corners is not False
        periodic = tuple(axis in axes for axis in range(len(shape)))
        as_neighbourhood(shape, connectivity, cut_corners, periodic)
        as_bound(self.limit, "--limit")
        return {
            "connectivity": connectivity,
            "cut_corners": cut_corners,
            "periodic": periodic,
            "limit": self.limit,
        }

    def spacings(self, shape: Shape) -> tuple[float, ...] | None:
        return None if self.spacing is None else for_each_axis(self.spacing, shape, "--spacing")


@dataclass(frozen=True)
class Sources:
    """Where a wave starts: at the cells, faces and mask together, or else at the seeds of a label file."""

    cells: tuple[Cell, ...]
    faces: tuple[tuple[int, bool], ...]  # an axis, and whether the face is its last one
    mask: Path | None
    labels: Path | None

    def __post_init__(self) -> None:
        given = bool(self.cells or self.faces or self.mask)
        if given and self.labels:
            raise InputError("the seeds of --labels are the sources: give no other source with it")
        if not given and not self.labels:
            raise InputError(
                "say where to start: --source ROW,COLUMN, --source-face AXIS:first, --source-mask FILE "
                "or --labels FILE"
            )

    def planes(self, shape: Shape) -> list[tuple[int, int]]:
        """The axis of each face, and its coordinate on that axis."""
        for axis, _ in self.faces:
            check_axis(axis, shape, "--source-face")
        return [(axis, shape[axis] - 1 if last else 0) for axis, last in self.faces]


def check_axis(axis: int, shape: Shape, flag: str) -> None:
    if not 0 <= axis < len(shape):
        raise InputError(f"{flag}: a grid of {sides(shape)} has the axes 0 to {len(shape) - 1}, found {axis}")


def for_each_axis(numbers: tuple[Any, ...], shape: Shape, flag: str) -> tuple[Any, ...]:
    if len(numbers) not in (1, len(shape)):
        raise InputError(
            f"{flag}: expected one number, or one for each of the {len(shape)} axes of {sides(shape)}, "
            f"found {len(numbers)}"
        )
    return numbers * (len(shape) // len(numbers))


def refuse(flags: Mapping[str, object], reason: str) -> None:
    """Refuse the first of these flags that was given, rather than ignore it."""
    for flag, value in flags.items():
        if value is not None:
            raise InputError(f"{flag} {reason}")
