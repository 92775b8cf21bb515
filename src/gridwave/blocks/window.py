"""A block with its halo, and the wave in it."""

from typing import NamedTuple

import numpy as np

from gridwave.blocks.ground import Contents, Ground
from gridwave.blocks.layout import Layout, Neighbour
from gridwave.blocks.measures import Entries, Measure, Wave
from gridwave.blocks.rims import BLOCKED, UNREACHED, Rim, Values, edge, faces, rim_edge, rim_length
from gridwave.formats.lazy import Box, Shape
from gridwave.grid.arrays import Mask


class Side(NamedTuple):
    """A neighbour, and what it takes to find the cells that it shares with the window."""

    near: Neighbour
    extent: Shape  # the neighbour's
    box: Box  # in the window


class Window:
    """The halo is blocked until a neighbour's rim is given, which loses no step: it has no value to give."""

    def __init__(
        self, layout: Layout, measure: Measure, block: int, contents: Contents, neighbours: list[Neighbour]
    ) -> None:
        self._layout, self._measure = layout, measure
        (ground, sources), box = contents, layout.box(block)
        offsets = np.array([(0,) * len(box), *(near.offset for near in neighbours)])
        before, after = (-offsets.min(axis=0)).tolist(), offsets.max(axis=0).tolist()
        self._extent = ground.passable.shape
        self._inner = tuple(slice(a, a + side) for a, side in zip(before, self._extent, strict=True))
        self._shape = tuple(part.stop + b for part, b in zip(self._inner, after, strict=True))
        self._corner = tuple(part.start - a for part, a in zip(box, before, strict=True))
        self.sides = [Side(near, layout.extent(near.block), self._beside(near.offset)) for near in neighbours]
        self._ground = ground.placed(self._inner, self._shape)
        self._sources = None if sources is None else self._entries(self._inner, sources, None)
        self._wave: Wave | None = None
        self.halo: dict[Neighbour, Rim] = {}
        self.rim = self._rim_before = bare_rim(layout, measure, ground)

    @property
    def nbytes(self) -> int:
        arrays = *self._ground, self._field(), *(self._sources or ()), self.rim, self._rim_before
        return sum(array.nbytes for array in arrays if array is not None)

    def is_entered(self) -> bool:
        return self._sources is not None or bool(self.rim[0].max() >= 0)

    def spread(self, halo: dict[Neighbour, Rim]) -> None:
        """Lower the field, and `rim`, from what these neighbours now hold."""
        news, is_same_ground = [], self._wave is not None
        for near, _, box in self.sides:
            if (given := halo.get(near)) is None:
                continue
            if near not in self.halo:
                self._ground.lay(box, given)
                is_same_ground = False
            elif (changed := given[0] != self.halo[near][0]).any():
                news.append(self._entries(box, changed & (given[0] >= 0), given[0]))
            else:
                continue
            self.halo[near] = given.copy()  # a view would keep the whole rim alive
        if not (self._wave and is_same_ground and (not news or self._wave.lower(_joined(news)))):
            self._solve()
        self._rim_before, self.rim = self.rim, self.rim.copy()
        for way, face in faces(self._layout, self.rim, self._extent).items():
            np.copyto(face[0], self._measure.values(self.cells()[edge(way)]), where=face[0] != BLOCKED)

    def fill(self, rim: Rim) -> None:
        """Solve the block from its own final rim."""
        self.rim = rim
        self._solve()

    def cells(self) -> Values:
        """The block's part of the wave's field."""
        return self._field()[self._inner]

    def changes(self) -> int:
        """How many values of the rim the last spread lowered."""
        return int(np.count_nonzero(self.rim[0] != self._rim_before[0]))

    def crossing(self) -> float:
        values = self.rim[0][self.rim[0] >= 0]
        return float(np.ptp(values)) if values.size else 0

    def gain(self, side: Side) -> float | None:
        """The least value of those that the wave lowered in a neighbour's part of the halo."""
        if side.near not in self.halo:
            return None
        found, stored = self._measure.values(self._field()[side.box]), self.halo[side.near][0]
        return _least(found[(found >= 0) & ((found < stored) | (stored == UNREACHED))])

    def touch(self, side: Side) -> float | None:
        """The least value of those that the last spread lowered in the cells that touch a neighbour."""
        now, before = (
            rim_edge(self._layout, rim, self._extent, side.near.offset)[0]
            for rim in (self.rim, self._rim_before)
        )
        return _least(now[now != before])

    def _solve(self) -> None:
        """Start a new wave. It may take over the old one's inner cells, whose neighbours are as they were."""
        entries = [] if self._sources is None else [self._sources]
        for near, _, box in self.sides:
            if near in self.halo:
                entries.append(self._entries(box, self.halo[near][0] >= 0, self.halo[near][0]))
        for way, face in faces(self._layout, self.rim, self._extent).items():
            entries.append(self._entries(self._face(way), face[0] >= 0, face[0]))
        core = tuple(
            slice(part.start + 1, part.stop - 1) if axis in self._layout.cut_axes else part
            for axis, part in enumerate(self._inner)
        )
        known = None if self._wave is None else (core, self._wave.field[core])
        moves = self._layout.moves_within()
        self._wave = self._measure.solve(self._ground, moves, self._corner, _joined(entries), known)

    def _field(self) -> Values:
        assert self._wave is not None
        return self._wave.field

    def _beside(self, offset: Shape) -> Box:
        """The cells of the window that belong to the neighbour at `offset`."""
        return tuple(
            own if not change else slice(0, 1) if change < 0 else slice(own.stop, own.stop + 1)
            for own, change in zip(self._inner, offset, strict=True)
        )

    def _face(self, way: Shape) -> Box:
        return tuple(
            own
            if not change
            else slice(own.start, own.start + 1)
            if change < 0
            else slice(own.stop - 1, own.stop)
            for own, change in zip(self._inner, way, strict=True)
        )

    def _entries(self, box: Box, chosen: Mask, values: Values | None) -> Entries:
        """The `chosen` cells of a box of the window, with their `values`, or else with 0."""
        within = np.nonzero(chosen)
        cells = np.ravel_multi_index(
            [x + part.start for x, part in zip(within, box, strict=True)], self._shape
        )
        return Entries(
            cells, np.zeros(len(cells), self._measure.working_type) if values is None else values[within]
        )


def bare_rim(layout: Layout, measure: Measure, ground: Ground) -> Rim:
    """The rim of a block that the wave has not reached."""
    rim = np.full((1 if ground.cost is None else 2, rim_length(layout)), BLOCKED, measure.working_type)
    for way, face in faces(layout, rim, ground.passable.shape).items():
        face[0] = np.where(ground.passable[edge(way)], UNREACHED, BLOCKED)
        if ground.cost is not None:
            np.copyto(face[1], ground.cost[edge(way)], where=ground.passable[edge(way)])
    return rim


def _joined(entries: list[Entries]) -> Entries:
    return Entries(*map(np.concatenate, zip(*entries, strict=True)))


def _least(values: Values) -> float | None:
    return float(values.min()) if values.size else None
