"""The files of one run: the grid, and those that must lie on it, cell for cell."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from gridwave.cli.masks.request import Request, Terminal
from gridwave.errors import InputError
from gridwave.formats.grids import check_hints, open_grid, source_kind
from gridwave.formats.kind import Hints, NoSuchAxisError
from gridwave.formats.lazy import LazyGrid, kept, sides
from gridwave.formats.passable import PassableGrid, Rule
from gridwave.grid.geometry import Geometry, agree, describe


class Inputs:
    """Opening reads headers only, so that what does not fit is refused before any long work."""

    def __init__(
        self, request: Request, terminal: Terminal, masks: Sequence[Path] = (), labels: Path | None = None
    ) -> None:
        self.request, self.terminal = request, terminal
        self._lacking: list[NoSuchAxisError] = []
        self._picked: set[str] = set()
        self.grid = self._open_picking(request.grid, request.hints, labels=False)
        self.shape = self.grid.shape
        self._opened = {request.grid: self.grid}
        self.cost, self.elevation = self._beside(request.cost), self._beside(request.elevation)
        self._masks = [grid for grid in map(self._beside, masks) if grid is not None]
        self.labels = self._beside(labels, labels=True)
        for error in self._lacking:
            if error.axis not in self._picked:
                raise error
        check_hints(request.hints, self._opened)
        self.geometry = self.grid.geometry = self._common_geometry()
        for grid in self._opened.values():
            for note in grid.notes:
                terminal.note(note)

    def _beside(self, path: Path | None, labels: bool = False) -> LazyGrid | None:
        if path is None:
            return None
        if not labels and path.resolve() == self.request.grid.resolve():
            return self.grid
        self._opened[path] = grid = self._open(path, labels)
        if grid.shape != self.shape:
            raise InputError(
                f"{path}: expected {sides(self.shape)} cells, as in {self.grid.name}, "
                f"found {sides(grid.shape)}"
            )
        return grid

    def _open(self, path: Path, labels: bool) -> LazyGrid:
        """A file beside the grid is taken whole if it fits so."""
        hints = self.request.hints
        if (unpicked := replace(hints, time=None, channel=None)) != hints:
            with suppress(InputError):
                if (grid := open_grid(path, unpicked, labels=labels)).shape == self.shape:
                    return grid
        return self._open_picking(path, hints, labels)

    def _open_picking(self, path: Path, hints: Hints, labels: bool) -> LazyGrid:
        """A time or a channel is picked from the files that have several."""
        try:
            grid = open_grid(path, hints, labels=labels)
        except NoSuchAxisError as error:
            self._lacking.append(error)
            rest = replace(hints, time=None) if error.axis == "time" else replace(hints, channel=None)
            return self._open_picking(path, rest, labels)
        if source_kind(path, grid, hints).picks:
            self._picked.update(axis for axis in ("time", "channel") if getattr(hints, axis) is not None)
        return grid

    def _common_geometry(self) -> Geometry | None:
        """A file that declares none is taken to lie where the others do."""
        placed = [(grid.name, grid.geometry) for grid in self._opened.values() if grid.geometry is not None]
        for name, geometry in placed[1:]:
            if not agree(placed[0][1], geometry, self.shape):
                raise InputError(
                    f"{name} does not lie where {placed[0][0]} does: resample one onto the other\n"
                    f"  {placed[0][0]}: {describe(placed[0][1])}\n  {name}: {describe(geometry)}"
                )
        return placed[0][1] if placed else None

    def required_geometry(self) -> Geometry:
        unread = (grid for grid in self._opened.values() if grid.lacks_extra)
        return self.geometry or next(unread, self.grid).required_geometry()

    def check_spared(self, outputs: Sequence[Path], others: Sequence[Path] = ()) -> None:
        """No output may take the place of an input or of one of the `others`, or of a folder above it."""
        read = {*self._opened, *others, *(path for grid in self._opened.values() for path in grid.files)}
        for output in outputs:
            for path in read:
                if output.exists() and path.exists() and output.samefile(path):
                    raise InputError(f"{output}: the output would replace an input: give it another name")
                if output.is_dir() and path.exists() and any(map(output.samefile, path.resolve().parents)):
                    raise InputError(
                        f"{output}: the output would replace an input, {path}, that lies in it: "
                        "give it another name"
                    )
                if path.resolve() in output.resolve().parents:
                    raise InputError(
                        f"{output}: the output would become a part of the input {path}: write it elsewhere"
                    )

    @cached_property
    def passable(self) -> PassableGrid:
        """With no rule, a grid that also gives the heights, or costs of several values, is no mask."""
        self._keep_grid()
        rule = self.request.rule
        is_values = rule == Rule() and (
            self.grid is self.elevation or (self.grid is self.cost and not _is_a_mask(self.grid))
        )
        return PassableGrid(self.grid, Rule(any_value=True) if is_values else rule)

    @cached_property
    def source_masks(self) -> list[PassableGrid]:
        advice = "in a source mask the other value, or the lighter colour, marks the sources"
        return [PassableGrid(kept(mask), Rule(), advice) for mask in self._masks]

    def _keep_grid(self) -> None:
        """The rule, the mask, the values and a drawing may all need a picture that is slow to decode."""
        grid, decoded = self.grid, kept(self.grid)
        self.grid = decoded
        self.cost, self.elevation = (
            decoded if other is grid else other for other in (self.cost, self.elevation)
        )


def _is_a_mask(grid: LazyGrid) -> bool:
    try:
        for _ in PassableGrid(grid, Rule()).parts():
            pass
    except InputError:
        return False
    return True
