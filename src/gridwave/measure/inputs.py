"""The files of one run: the grid, and the cost, label and source files that must fit it."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.formats.colours import is_colour, is_grey
from gridwave.formats.grids import check_hints, open_grid
from gridwave.formats.lazy import ArrayGrid, LazyGrid, sides, whole
from gridwave.formats.passable import PassableGrid, Rule
from gridwave.grid.arrays import Mask
from gridwave.measure.cells import spell
from gridwave.measure.request import Request, Terminal


class Inputs:
    """Opening reads headers only, so that what does not fit is refused before any long work."""

    def __init__(
        self, request: Request, terminal: Terminal, mask: Path | None = None, labels: Path | None = None
    ) -> None:
        self.request, self.terminal = request, terminal
        self.grid = open_grid(request.grid, request.hints)
        self.shape = self.grid.shape
        self.cost, self.mask = self._beside(request.cost), self._beside(mask)
        self.labels = self._beside(labels, labels=True)
        files = {request.cost: self.cost, mask: self.mask, labels: self.labels}
        opened = {request.grid: self.grid} | {path: grid for path, grid in files.items() if path and grid}
        check_hints(request.hints, opened)
        for output in request.outputs:
            _check_spares(output, list(opened))
        for grid in opened.values():
            for note in grid.notes:
                terminal.note(note)

    def _beside(self, path: Path | None, labels: bool = False) -> LazyGrid | None:
        """A file that must have the grid's shape. It has the grid's times and channels, or none."""
        if path is None:
            return None
        hints = self.request.hints
        if (unpicked := replace(hints, time=None, channel=None)) != hints:
            with suppress(InputError):
                if (grid := open_grid(path, unpicked, labels=labels)).shape == self.shape:
                    return grid
        grid = open_grid(path, hints, labels=labels)
        if grid.shape != self.shape:
            raise InputError(
                f"{path}: expected {sides(self.shape)} cells, as in {self.grid.name}, "
                f"found {sides(grid.shape)}"
            )
        return grid

    def passable(self) -> PassableGrid:
        self.grid = _decoded_once(self.grid)
        return PassableGrid(self.grid, self.request.rule)

    def source_mask(self) -> PassableGrid | None:
        advice = "in a source mask the other value, or the lighter colour, marks the sources"
        return None if self.mask is None else PassableGrid(_decoded_once(self.mask), Rule(), advice)

    def load(self, grid: LazyGrid) -> NDArray[Any]:
        with self.terminal.stage(f"Reading {grid.name}") as progress:
            return grid.load(progress)

    def load_passable(self) -> tuple[Mask, str]:
        """The mask, and its rule in words."""
        lazy = self.passable()
        passable = self.load(lazy)
        if not passable.any():
            raise lazy.nothing_passable()
        return passable, lazy.words

    def cost_bytes(self) -> int:
        """For each cell. Costs of a type that the kernels do not read are also copied."""
        if self.cost is None:
            return 0
        from gridwave.waves._graph import LAYER_TYPES

        return self.cost.dtype.itemsize + (0 if self.cost.dtype.char in LAYER_TYPES else 8)

    def load_cost(self, passable: Mask) -> NDArray[Any] | None:
        if self.cost is None:
            return None
        cost = self._load_numbers(self.cost, "costs")
        _refuse_cells(self.cost, cost, passable & ~(cost >= 0), "the cost of a passable cell is 0 or more")
        return cost

    def load_labels(self) -> NDArray[Any]:
        """Whole numbers stored as floats, as ImageJ's 32-bit images are, become integers."""
        assert self.labels is not None
        labels = self._load_numbers(self.labels, "labels")
        wrong = labels < 0
        if labels.dtype.kind == "f":
            wrong |= (labels != np.rint(labels)) | (labels >= np.float32(2**53))
        _refuse_cells(self.labels, labels, wrong, "labels are whole numbers from 0 up")
        return labels if labels.dtype.kind in "iu" else labels.astype(np.min_scalar_type(int(labels.max())))

    def _load_numbers(self, grid: LazyGrid, what: str) -> NDArray[Any]:
        values = self.load(grid)
        if not is_colour(values.dtype):
            return values
        if not is_grey(values):
            raise InputError(f"{grid.name}: {what} are numbers or grey levels, found colours or transparency")
        return np.ascontiguousarray(values["r"])


def _refuse_cells(file: LazyGrid, values: NDArray[Any], wrong: Mask, rule: str) -> None:
    if wrong.any():
        cell = tuple(map(int, np.unravel_index(wrong.argmax(), wrong.shape)))
        raise InputError(f"{file.name}: {rule}, found {values[cell]} at {spell(cell)}")


def _decoded_once(grid: LazyGrid) -> LazyGrid:
    """Keep a picture that can only be decoded whole: the rule, the mask and a drawing all need it."""
    if not grid.is_picture or grid.grain != grid.shape:
        return grid
    kept = ArrayGrid(grid.name, grid.read(whole(grid.shape)))
    kept.is_picture = True
    return kept


def _check_spares(output: Path, inputs: list[Path]) -> None:
    for path in inputs:
        if output.exists() and output.samefile(path):
            raise InputError(f"{output}: the output would replace an input: give it another name")
        if path.resolve() in output.resolve().parents:
            raise InputError(
                f"{output}: the output would become a part of the input {path}: write it elsewhere"
            )
