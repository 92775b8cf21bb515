"""A block with its halo, and the wave in it."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.blocks.contents import Arrivals, Contents, Layers
from gridwave.blocks.layout import Layout, Neighbour
from gridwave.blocks.method import Frame, Method, Seeds
from gridwave.blocks.ranks import NO_RANK, Ranking
from gridwave.blocks.rims import faces, halo_part, rim_of
from gridwave.formats.lazy import Box, box_shape
from gridwave.grid.arrays import Mask


class Window:
    """`borders` has the layers on each neighbour's rim. With no neighbour, the window is the block alone."""

    def __init__(
        self,
        layout: Layout,
        method: Method,
        block: int,
        contents: Contents,
        borders: list[tuple[Neighbour, Layers]],
        ranking: Ranking | None,
    ) -> None:
        self._layout, self._method, self._ranking = layout, method, ranking
        own = layout.box(block)
        box = layout.window(block) if borders else own
        self._shape = box_shape(box)
        self._inner = _shifted(own, [-part.start for part in box])
        frame = Frame(tuple(part.start for part in box), layout.periodic_within, layout.shape)
        self._solver = method.solver(self._with_halo(contents.layers, borders), frame)
        self._sources = self._source_seeds(contents)
        self.neighbours = [near for near, _ in borders]
        self._halo: list[Arrivals | None] = [None] * len(borders)  # what each neighbour last gave
        self.rim: Arrivals | None = None  # until it is solved

    @property
    def nbytes(self) -> int:
        parts = *self._sources, *filter(None, (*self._halo, self.rim))
        return self._solver.nbytes + sum(a.nbytes for part in parts for a in part if a is not None)

    def spread(self, rims: list[Arrivals | None]) -> Arrivals:
        """Lower the field from the neighbours' rims, and return the block's own."""
        news = []
        for number, (near, rim) in enumerate(zip(self.neighbours, rims, strict=True)):
            if rim is not None:
                given = self._with_ranks(rim.map(partial(halo_part, self._layout, near)))
                if (better := given.beats(self._halo[number])).any():
                    news.append(self._seeds(near.halo, better, given))
                    self._halo[number] = given.map(np.copy)  # a view would keep the whole rim alive
        if self.rim is None or (news and not self._solver.repair(self._joined(news))):
            given_so_far = [
                self._seeds(near.halo, part.reached(), part)
                for near, part in zip(self.neighbours, self._halo, strict=True)
                if part is not None
            ]
            self._solver.solve(self._joined([*self._sources, *given_so_far]))
        field, ranks = self._raw(self._inner).map(partial(rim_of, self._layout))
        self.rim = Arrivals(self._method.values(field), ranks)
        return self.rim

    def fill(self, rim: Arrivals) -> None:
        """Solve the block from its own final rim."""
        seeds = self._sources.copy()
        for face in faces(self._layout, self._shape):
            part = rim.map(lambda row, face=face: row[face.span].reshape(face.shape))  # type: ignore[misc]
            seeds.append(self._seeds(face.box, part.reached(), part))
        self._solver.solve(self._joined(seeds))

    def cells(self) -> Arrivals:
        """Those of the block."""
        return self._arrivals(self._inner)

    def is_entered(self) -> bool:
        return bool(self._sources) or (self.rim is not None and bool(self.rim.reached().any()))

    def gain(self, number: int, over_its_rim: bool) -> float | None:
        """The least value that the wave has in a neighbour's cells, among those that beat its rim or all."""
        found = self._arrivals(self.neighbours[number].halo)
        values = found.values[found.beats(self._halo[number] if over_its_rim else None)]
        return float(values.min()) if values.size else None

    def _with_halo(self, layers: Layers, borders: list[tuple[Neighbour, Layers]]) -> Layers:
        """A corner of the window that no move can enter stays blocked."""
        if not borders:
            return layers
        widened = layers.map(lambda layer: np.zeros(self._shape, layer.dtype))
        parts = [(near.halo, rows.map(partial(halo_part, self._layout, near))) for near, rows in borders]
        for box, part in [(self._inner, layers), *parts]:
            for target, layer in zip(widened, part, strict=True):
                if target is not None:
                    target[box] = layer
        return widened

    def _source_seeds(self, contents: Contents) -> list[Seeds]:
        if contents.sources is None:
            return []
        cells = self._flat(self._inner, contents.sources)
        ranks = None
        if self._ranking is not None and contents.labels is not None:
            ranks = self._ranking.ranks_of(contents.labels)
        return [Seeds(cells, np.zeros(len(cells), self._method.working_type), ranks)]

    def _with_ranks(self, part: Arrivals) -> Arrivals:
        """A rim that was stored in the other pass may have ranks where this one has none, or lack them."""
        if self._ranking is None:
            return Arrivals(part.values, None)
        if part.ranks is None:
            return Arrivals(part.values, np.full(part.values.shape, NO_RANK))
        return part

    def _raw(self, box: Box) -> Arrivals:
        return Arrivals(self._solver.field, self._solver.ranks).map(lambda array: array[box])

    def _arrivals(self, box: Box) -> Arrivals:
        field, ranks = self._raw(box)
        return Arrivals(self._method.values(field), ranks)

    def _seeds(self, box: Box, chosen: Mask, part: Arrivals) -> Seeds:
        return Seeds(self._flat(box, chosen), *part.map(lambda array: array[chosen]))

    def _flat(self, box: Box, chosen: Mask) -> NDArray[np.int64]:
        """Where the `chosen` cells of a box lie in the flattened window."""
        within = np.unravel_index(np.flatnonzero(chosen), chosen.shape)
        coordinates = tuple(x + part.start for x, part in zip(within, box, strict=True))
        return np.asarray(np.ravel_multi_index(coordinates, self._shape), np.int64)

    def _joined(self, seeds: list[Seeds]) -> Seeds:
        def joined(column: int, dtype: np.dtype[Any]) -> NDArray[Any]:
            return np.concatenate([np.empty(0, dtype), *(part[column] for part in seeds)])

        ranks = None if self._ranking is None else joined(2, np.dtype(np.uint32))
        return Seeds(joined(0, np.dtype(np.int64)), joined(1, self._method.working_type), ranks)


def _shifted(box: Box, offsets: list[int]) -> Box:
    return tuple(slice(part.start + x, part.stop + x) for part, x in zip(box, offsets, strict=True))
