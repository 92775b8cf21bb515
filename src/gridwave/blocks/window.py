"""A block with its halo, and the wave in it."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.blocks.contents import Arrivals, Contents, Layers
from gridwave.blocks.layout import Layout, Neighbour
from gridwave.blocks.method import Frame, Method, Seeds
from gridwave.blocks.ranks import NO_RANK, Ranking
from gridwave.blocks.rims import faces, halo_part, rim_of
from gridwave.formats.lazy import Box, box_shape, corner_of
from gridwave.grid.arrays import Mask

TOLERANCE = 1e-3  # at any angle, the share of a cell's time or of a block's crossing that counts as a gain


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
        frame = Frame(corner_of(box), layout.periodic_within, layout.shape)
        self._inner = tuple(slice(a.start - x, a.stop - x) for a, x in zip(own, frame.corner, strict=True))
        self._solver = method.solver(self._with_halo(contents.layers, borders), frame)
        self._sources = self._source_seeds(contents)
        self.neighbours = [near for near, _ in borders]
        self._halo: list[Arrivals | None] = [None] * len(borders)  # what each neighbour last gave
        self.rim: Arrivals | None = None  # until it is solved
        self.is_recrossed = False  # whether one tour has come to it twice, as in a maze

    @property
    def nbytes(self) -> int:
        terrain = self._solver.terrain
        factors = None if terrain.slopes is None else terrain.slopes.factors
        arrays = [terrain.passable, terrain.cost, terrain.elevation, factors, self._sources.cells]
        for arrivals in (self._solver.found, self._sources.arrivals, self.rim, *self._halo):
            arrays += arrivals or ()
        return sum(array.nbytes for array in arrays if array is not None)

    def spread(self, rims: Iterable[Arrivals | None], before: Arrivals | None = None) -> Arrivals:
        """Lower the field from the neighbours' rims, and return the block's own, which was `before`."""
        news = []
        for number, (near, rim) in enumerate(zip(self.neighbours, rims, strict=True)):
            if rim is not None:
                given = self._with_ranks(rim.map(partial(halo_part, self._layout, near)))
                if (better := given.beats(self._halo[number])).any():
                    news.append(self._seeds(near.halo, better, given))
                    self._halo[number] = given.map(np.copy)  # a view would keep the whole rim alive
        if self.rim is None or (news and not self._solver.repair(_joined(news))):
            self._solve(zip((near.halo for near in self.neighbours), self._halo, strict=True))
        self.rim = self._tidy(self._solver.found.map(lambda part: rim_of(self._layout, part[self._inner])))
        if before is not None and not self._method.is_exact:
            self.rim = self.rim.least(before) if self._gains(self.rim, before).any() else before
        return self.rim

    def fill(self, rim: Arrivals) -> None:
        """Solve the block from its own final rim."""
        self._solve((face.box, rim.map(face.of)) for face in faces(self._layout, self._shape))

    def cells(self) -> Arrivals:
        """Those of the block."""
        return self._arrivals(self._inner)

    def is_entered(self) -> bool:
        return bool(len(self._sources.cells) or (self.rim is not None and self.rim.reached().any()))

    def gain(self, number: int, over_its_rim: bool) -> float | None:
        """The least value that the wave has in a neighbour's cells, among those that beat its rim or all."""
        found = self._arrivals(self.neighbours[number].halo)
        values = found.values[self._gains(found, self._halo[number] if over_its_rim else None)]
        return float(values.min()) if values.size else None

    def _gains(self, found: Arrivals, known: Arrivals | None) -> Mask:
        """Where a method is not exact, a gain must exceed what it may vary by from visit to visit."""
        if known is None or self._method.is_exact:
            return found.beats(known)
        assert self.rim is not None
        gains: Mask = found.values + TOLERANCE * np.minimum(found.values, self.rim.span()) < known.values
        return gains

    def _solve(self, parts: Iterable[tuple[Box, Arrivals | None]]) -> None:
        """Start afresh from the sources, and from what has reached these boxes."""
        seeds = [self._seeds(box, part.reached(), part) for box, part in parts if part is not None]
        self._solver.solve(_joined([self._sources, *seeds]))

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

    def _source_seeds(self, contents: Contents) -> Seeds:
        _, sources, labels = contents
        cells = np.empty(0, np.int64) if sources is None else self._flat(self._inner, sources)
        labels = np.empty(0, np.uint64) if labels is None else labels
        ranks = None if self._ranking is None else self._ranking.ranks_of(labels)
        return Seeds(cells, Arrivals(np.zeros(len(cells), self._method.working_type), ranks))

    def _with_ranks(self, part: Arrivals) -> Arrivals:
        """A rim that was stored in the other pass may have ranks where this one has none, or lack them."""
        if self._ranking is None:
            return part._replace(ranks=None)
        return part._replace(ranks=np.full(part.values.shape, NO_RANK)) if part.ranks is None else part

    def _arrivals(self, box: Box) -> Arrivals:
        return self._tidy(self._solver.found.map(lambda part: part[box]))

    def _tidy(self, found: Arrivals) -> Arrivals:
        """With the kernel's values in the form that rims have."""
        return found._replace(values=self._method.values(found.values))

    def _seeds(self, box: Box, chosen: Mask, part: Arrivals) -> Seeds:
        return Seeds(self._flat(box, chosen), part.map(lambda array: array[chosen]))

    def _flat(self, box: Box, chosen: Mask) -> NDArray[np.int64]:
        """Where the `chosen` cells of a box lie in the flattened window."""
        within = np.unravel_index(np.flatnonzero(chosen), chosen.shape)
        coordinates = tuple(x + part.start for x, part in zip(within, box, strict=True))
        return np.asarray(np.ravel_multi_index(coordinates, self._shape), np.int64)


def _joined(seeds: list[Seeds]) -> Seeds:
    """Sources have no fronts, and get zeros if the others have some."""
    columns: list[Any] = []
    for parts in zip(*(part.arrivals for part in seeds), strict=True):
        dtype = next((part.dtype for part in parts if part is not None), None)
        filled = (
            np.zeros(len(a.cells), dtype) if b is None else b for a, b in zip(seeds, parts, strict=True)
        )
        columns.append(None if dtype is None else np.concatenate(list(filled)))
    return Seeds(np.concatenate([part.cells for part in seeds]), Arrivals(*columns))
