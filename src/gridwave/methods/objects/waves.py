"""Waves, routes and lengths within objects. The arguments are those of `engines`."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.options import Progress
from gridwave.grid.route import Route
from gridwave.methods import engines, fields
from gridwave.methods.flood.fills import offsets_back
from gridwave.methods.layers import as_layer, slices
from gridwave.methods.objects.batches import Batch, Objects
from gridwave.methods.pairs import measure_pairs
from gridwave.methods.seeds import Seeds
from gridwave.methods.tile_sweeping.choice import can_keep_to_objects

OVERLAP = 2  # Once the boxes cover the image so many times, one wave over all of it is quicker.
EXACT_LABELS = 2**53  # The tiles compare labels as doubles.


def spread(
    objects: Objects,
    seeds: Seeds,
    times: NDArray[np.float64],
    ranks: NDArray[np.uint32] | None,
    limit: float,
    workers: int,
    progress: Progress | None,
    toward: bool = False,
) -> "Waves":
    """As `engines.spread`. Where the objects' boxes overlap much, one wave crosses the whole image."""
    waves, terrain = Waves(objects, seeds, limit, toward), objects.terrain
    members = np.unique(waves.owners)
    unranked = (
        members if seeds.ranks is None else np.setdiff1d(members, _contested(waves.owners, seeds.ranks))
    )
    if (
        objects.boxed_cells(unranked) > OVERLAP * times.size
        and -EXACT_LABELS < int(objects.labels[0]) <= int(objects.labels[-1]) < EXACT_LABELS
        and can_keep_to_objects(terrain)
    ):
        image, _ = as_layer(objects.image, terrain.passable, "passable", copy=False)
        fields.fill(terrain, seeds.cells, times, limit, workers, progress, objects=image)
        if ranks is not None and seeds.ranks is not None:
            _rank_by_object(objects, waves.owners, seeds.ranks, times.reshape(-1), ranks.reshape(-1))
        members, progress = np.setdiff1d(members, unranked), None
    else:
        for part in slices(times.size):
            times.reshape(-1)[part] = math.inf

    def job(batch: Batch, threads: int, pulse: Progress) -> None:
        _, own_times, own_ranks, _ = waves.send(batch, threads, pulse)
        batch.copy_out(times, own_times)
        if ranks is not None and own_ranks is not None:
            batch.copy_out(ranks, own_ranks)

    objects.each_batch(members, job, workers, progress, toward)
    return waves


def _contested(owners: NDArray[np.intp], seed_ranks: NDArray[np.uint32]) -> NDArray[np.intp]:
    """The objects whose seeds have several ranks, with repeats."""
    _, firsts, places = np.unique(owners, return_index=True, return_inverse=True)
    return owners.compress(seed_ranks != seed_ranks[firsts][places])


def _rank_by_object(
    objects: Objects,
    owners: NDArray[np.intp],
    seed_ranks: NDArray[np.uint32],
    times: NDArray[np.float64],
    ranks: NDArray[np.uint32],
) -> None:
    """Give each reached cell the rank of a seed in its object."""
    of_owner = np.zeros(len(objects.labels) + 1, np.uint32)
    of_owner[owners] = seed_ranks
    for part in slices(times.size):
        np.multiply(of_owner[objects.owners(part)], times[part] < math.inf, out=ranks[part])


def route(objects: Objects, start: int, goal: int, limit: float, workers: int | None) -> Route | None:
    ends = np.array([start, goal])
    first, last = owners = objects.owners(ends)
    if first != last:
        return None
    batch = objects.batch(owners[:1])
    here, there = batch.cells(objects.coordinates(ends)).tolist()
    return _in_image(engines.route(batch.terrain, here, there, limit, workers), batch)


def lengths(
    objects: Objects,
    starts: NDArray[np.int64],
    goals: NDArray[np.int64],
    workers: int,
    progress: Progress | None,
) -> NDArray[np.float64]:
    lengths, owners = np.full(len(starts), math.inf), objects.owners(starts)
    owners[owners != objects.owners(goals)] = -1

    def job(batch: Batch, threads: int, pulse: Progress) -> None:
        pairs, slots = _of_members(owners, batch.members)
        ends = (batch.cells(objects.coordinates(cells[pairs]), slots) for cells in (starts, goals))
        lengths[pairs] = measure_pairs(batch.terrain, None, next(ends), next(ends), threads, pulse)

    objects.each_batch(np.unique(owners[owners >= 0]), job, workers, progress)
    return lengths


class Waves:
    """The way back through the objects. No batch's wave is kept, so that of one object is sent again."""

    def __init__(self, objects: Objects, seeds: Seeds, limit: float, toward: bool) -> None:
        self._objects, self._seeds, self._limit, self._toward = objects, seeds, limit, toward
        self.owners = objects.owners(seeds.cells)
        self._last: tuple[Batch, engines.WayBack] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_last": None}

    @cached_property
    def _by_owner(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        order = np.argsort(self.owners, kind="stable")
        return order, self.owners[order]

    def send(
        self, batch: Batch, workers: int = 1, pulse: Progress | None = None
    ) -> tuple[Seeds, NDArray[np.float64], NDArray[np.uint32] | None, engines.WayBack]:
        """Send the wave of one batch, and give its seeds, times, ranks and way back."""
        whole, (order, owners) = self._seeds, self._by_owner
        parts = [order[first:end] for first, end in owners.searchsorted([batch.members, batch.members + 1]).T]
        chosen, slots = np.concatenate(parts), np.repeat(np.arange(len(parts)), list(map(len, parts)))
        cells = batch.cells(self._objects.coordinates(whole.cells[chosen]), slots)
        ascending = np.argsort(cells, kind="stable")
        seeds = Seeds(
            cells[ascending],
            None if whole.ranks is None else whole.ranks[chosen][ascending],
            None,
            whole.dtype,
        )
        shape = batch.terrain.passable.shape
        times, ranks = np.empty(shape), seeds.blank_ranks(shape)
        return (
            seeds,
            times,
            ranks,
            engines.spread(batch.terrain, seeds, times, ranks, self._limit, workers, pulse),
        )

    def offsets(self) -> NDArray[Any]:
        """As `offsets_back`."""
        objects = self._objects
        offsets = np.zeros((*objects.image.shape, objects.image.ndim), np.int8)

        def job(batch: Batch, threads: int, pulse: Progress) -> None:
            seeds, times, ranks, _ = self.send(batch, threads, pulse)
            batch.copy_out(offsets, offsets_back(batch.terrain, seeds.cells, times, ranks))

        objects.each_batch(np.unique(self.owners), job, 1, toward=self._toward)
        return offsets

    def __call__(self, cell: int) -> Route:
        objects, cells = self._objects, np.array([cell])
        last = self._last
        if last is None or last[0].members[0] != objects.owners(cells)[0]:
            batch = objects.batch(objects.owners(cells), self._toward)
            last = self._last = batch, self.send(batch)[3]
        route = _in_image(last[1](int(last[0].cells(objects.coordinates(cells))[0])), last[0])
        assert route is not None
        return route


def _in_image(route: Route | None, batch: Batch) -> Route | None:
    """A route through a batch of one object."""
    return route and Route(route.cells - batch.shifts[0], route.length, route.points - batch.shifts[0])


def _of_members(
    owners: NDArray[np.intp], members: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Which of the `owners` are among the `members`, and where."""
    chosen, order = np.flatnonzero(np.isin(owners, members)), np.argsort(members)
    return chosen, order[members[order].searchsorted(owners[chosen])]
