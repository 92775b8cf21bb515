"""What the user asks for, as the flags give it, and the checks that need only the grid's shape."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from gridwave.errors import InputError
from gridwave.formats.kind import Hints
from gridwave.formats.lazy import Box, Shape, sides
from gridwave.formats.passable import Rule
from gridwave.formats.text import Note
from gridwave.grid.options import Progress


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
    periodic: tuple[int, ...] | Literal["all"] | None  # axes
    spacing: tuple[float, ...] | Literal["file"] | None
    world: bool
    cost: Path | None
    elevation: Path | None
    toward: bool
    any_angle: bool
    clearance: float | None
    limit: float | None
    outputs: tuple[Path, ...]

    @property
    def is_timed(self) -> bool:
        """Whether a step takes other than its length."""
        return bool(self.cost or self.elevation)

    def moves(self, shape: Shape) -> dict[str, Any]:
        """The keyword arguments that say which cells are one step apart."""
        axes = range(len(shape)) if self.periodic == "all" else self.periodic or ()
        for axis in axes:
            check_axis(axis, shape, "--periodic")
        if len(set(axes)) < len(axes):
            raise InputError(
                "--periodic names an axis twice: it takes the numbers of the axes that wrap round"
            )
        return {
            "connectivity": 1 if self.connectivity is None else self.connectivity,
            "cut_corners": self.cut_corners is not False,
            "periodic": tuple(axis in axes for axis in range(len(shape))),
        }


@dataclass(frozen=True)
class Face:
    axis: int
    is_last: bool

    def index(self, shape: Shape) -> int:
        return shape[self.axis] - 1 if self.is_last else 0

    def box(self, shape: Shape) -> Box:
        index = self.index(shape)
        return tuple(
            slice(index, index + 1) if axis == self.axis else slice(0, side)
            for axis, side in enumerate(shape)
        )

    def __str__(self) -> str:
        return f"{self.axis}:{'last' if self.is_last else 'first'}"


class Machines(NamedTuple):
    """How the work is divided, and who does it."""

    chunks: tuple[int, ...] | None
    scheduler: str | None
    workers: int | None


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


def first_given(flags: Mapping[str, object]) -> str | None:
    return next((flag for flag, value in flags.items() if value is not None and value is not False), None)


def refuse(flags: Mapping[str, object], reason: str) -> None:
    """Refuse the first of these flags that was given, rather than ignore it."""
    if flag := first_given(flags):
        raise InputError(f"{flag} {reason}")
