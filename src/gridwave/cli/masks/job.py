"""From the flags to a Map, and to the places on it."""

from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import gridwave
from gridwave import Map, Places, Point, Raster
from gridwave.cli.masks.values import MaskFile, PlaceFile
from gridwave.errors import InputError, UnusedArgumentError

_HINTS = ("shape", "dtype", "time", "channel", "ros_thresholds")
_PASSED_ON = ("connectivity", "cut_corners", "moves", "cost_unit", "clearance", "centred", "within_labels")


class Job:
    """The files of one run. Only their headers are read here, so what does not fit is refused at once."""

    def __init__(self, grid: Path, flags: dict[str, Any]) -> None:
        self.flags = SimpleNamespace(**flags)
        self.spacing = None if flags["spacing"] == "file" else flags["spacing"]
        self._hints = {name: flags[name] for name in _HINTS if flags[name] is not None}
        self._unused: dict[str, UnusedArgumentError | None] = {}  # None once a file has taken the hint
        self._path, self.grid = grid, self._read(grid)
        self._characters: list[str] = []  # those that name places
        self.inputs: list[object] = []  # all that is read beside the Map's own grids

    def raster(self, path: Path | None) -> Raster | None:
        """A file beside the grid is taken whole if it fits so."""
        if path is None or path.resolve() == self._path.resolve():
            return None if path is None else self.grid
        with suppress(InputError):
            if {"time", "channel"} & set(self._hints):
                whole = gridwave.read(path, lazy=True)
                if whole.values.shape == self.grid.values.shape:
                    self.inputs.append(whole)
                    return whole
        self.inputs.append(raster := self._read(path))
        return raster

    def _read(self, path: Path) -> Raster:
        """A hint, such as --channel, goes to the files that have a use for it."""
        hints = dict(self._hints)
        while True:
            try:
                raster = gridwave.read(path, lazy=True, **hints)
            except UnusedArgumentError as error:
                for name in hints.keys() & error.arguments:
                    del hints[name]
                    self._unused.setdefault(name, error)
            else:
                self._unused |= dict.fromkeys(hints)
                return raster

    def places(self, given: list[Any]) -> list[Any]:
        """The values of the flags for sources or goals, as the library takes them."""
        flags, places = self.flags, list[Any]()
        for item in given:
            if isinstance(item, PlaceFile):
                item = gridwave.read_places(item.path, name=flags.name, world=flags.world)
                self.inputs.append(item)
            elif isinstance(item, MaskFile):
                item = self.raster(item.path)
            elif isinstance(item, tuple) and len(item) == 1 and self.has_characters():
                item = str(item[0])
            elif isinstance(item, tuple):
                item = Point(item, world=flags.world)
            places.append(item)
        self._characters += [item for item in places if isinstance(item, str)]
        return places

    def has_characters(self) -> bool:
        return bool(self.grid.values.dtype.kind == "U")

    def map(self, *, steps: bool | None = False, is_place: bool = False) -> Map:
        """Call it once all files are open. With `is_place`, a grid that has no size gets unit cells."""
        flags = self.flags
        has_rule = flags.passable or flags.wall or flags.invert or flags.threshold is not None
        rule = {"threshold": flags.threshold, "invert": flags.invert, "wall": flags.wall}
        arguments: dict[str, Any] = {
            "cost": self.raster(flags.cost),
            "elevation": self.raster(flags.elevation),
            "spacing": self.spacing,
            "periodic": self.periodic(),
            "any_angle": flags.any_angle or None,
            "steps": flags.steps or steps,
            **{name: vars(flags)[name] for name in _PASSED_ON},
        }
        if unused := next(filter(None, self._unused.values()), None):
            raise unused
        if not any(isinstance(item, Places) for item in self.inputs):
            refuse({"--name": flags.name}, "is a column of a file of places, and none is given")
        floor = flags.passable
        if floor and self.has_characters() and not flags.invert:
            floor += tuple(self._characters)
        passable = self.grid.passable(floor, **rule) if has_rule else self.grid
        ground = Map(passable, copy=False, **arguments)
        if ground.geometry is None and flags.spacing == "file":
            raise InputError(f"{self._path}: the file declares no cell size: give --spacing as numbers")
        if ground.geometry is None and flags.world:
            raise InputError(f"{self._path}: --world needs a file that says where it lies, and this does not")
        if ground.geometry is None and is_place and flags.spacing is None and flags.moves in (None, "16-way"):
            arguments["spacing"] = 1
            return Map(passable, copy=False, **arguments)
        return ground

    def periodic(self) -> list[bool] | bool | None:
        axes, count = self.flags.periodic, len(self.grid.values.shape)
        if not isinstance(axes, tuple):
            return axes  # type: ignore[no-any-return]
        if not set(axes) <= set(range(count)) or len(set(axes)) < len(axes):
            raise InputError(
                f"--periodic takes the numbers of the axes that wrap round, each once, from 0 to {count - 1}"
            )
        return [axis in axes for axis in range(count)]


def refuse(flags: dict[str, object], reason: str) -> None:
    """Refuse the first of these flags that was given, rather than ignore it."""
    for name, value in flags.items():
        if value is not None and value is not False and value != ():
            raise InputError(f"{name} {reason}")
