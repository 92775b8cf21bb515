"""Waves by the definition: tuples, dictionaries and a heap."""

import heapq
from itertools import product

import numpy as np


def neighbours(passable, cell, connectivity=1, cut_corners=True, periodic=False):
    wraps = np.broadcast_to(periodic, passable.ndim).tolist()

    def moved(change):
        target = tuple(
            (x + d) % side if wrap else x + d
            for x, d, side, wrap in zip(cell, change, passable.shape, wraps, strict=True)
        )
        inside = all(0 <= x < side for x, side in zip(target, passable.shape, strict=True))
        return target if inside and passable[target] else None

    for change in changes(passable.ndim, connectivity):
        target = moved(change)
        if target and (cut_corners or all(moved(corner) for corner in product(*({0, d} for d in change)))):
            yield target


def changes(ndim, most):
    if ndim == 0 or most == 0:
        return [(0,) * ndim]
    return [(d, *rest) for d in (-1, 0, 1) for rest in changes(ndim - 1, most - abs(d))]


def settle(passable, seeds, limit=None, price=lambda cell: 1, **options):
    """{cell: (time, label)}, from seeds given as (time, label, cell)."""
    heap = sorted(seed for seed in seeds if passable[seed[2]])
    best = {}
    while heap:
        time, label, cell = heapq.heappop(heap)
        if cell not in best and (limit is None or time <= limit):
            best[cell] = time, label
            for target in neighbours(passable, cell, **options):
                if target not in best:
                    heapq.heappush(heap, (time + price(target), label, target))
    return best


def as_field(best, shape, column, blank, dtype=np.int64):
    field = np.full(shape, blank, dtype)
    for cell, values in best.items():
        field[cell] = values[column]
    return field


def cells_of(mask):
    return [tuple(cell) for cell in np.argwhere(mask).tolist()]


def distance(passable, sources, **options):
    best = settle(passable, [(0, 0, cell) for cell in cells_of(sources)], **options)
    return as_field(best, passable.shape, 0, -1)


def nearest(passable, labels, **options):
    best = settle(passable, [(0, int(labels[cell]), cell) for cell in cells_of(labels)], **options)
    return as_field(best, passable.shape, 1, 0, labels.dtype)


def zero_one_distance(weights, sources):
    seeds = [(int(weights[cell]), 0, cell) for cell in cells_of(sources)]
    best = settle(np.ones(weights.shape, bool), seeds, price=lambda cell: int(weights[cell]))
    return as_field(best, weights.shape, 0, -1)


def distance_by_sweeps(passable, sources, connectivity=1, periodic=False, limit=None):
    """For grids too large for the heap: shift the whole front every way, once a step."""
    wraps = np.broadcast_to(periodic, passable.ndim)
    padding = [(0, int(not wrap)) for wrap in wraps]
    unseen, front = np.pad(passable & ~sources, padding), np.pad(passable & sources, padding)
    field, step = np.full(unseen.shape, -1), 0
    while front.any() and (limit is None or step <= limit):
        field[front] = step
        grown = np.zeros_like(front)
        for change in changes(passable.ndim, connectivity):
            axes = np.flatnonzero(change)
            grown |= np.roll(front, np.take(change, axes), axes) if len(axes) else front
        front = grown & unseen
        unseen &= ~front
        step += 1
    return field[tuple(map(slice, passable.shape))]


def nearest_by_sweeps(passable, labels, connectivity=1, periodic=False, limit=None):
    """Likewise: at each step, a cell with no label takes the smallest that its neighbours have."""
    padding = [(0, int(not wrap)) for wrap in np.broadcast_to(periodic, passable.ndim)]
    field = np.pad(np.where(passable & (labels > 0), labels, np.inf), padding, constant_values=np.inf)
    for _ in range(passable.size if limit is None else limit):
        offers = [np.roll(field, move, range(field.ndim)) for move in changes(field.ndim, connectivity)]
        grown = np.where(np.isinf(field) & np.pad(passable, padding), np.min(offers, axis=0), field)
        if np.array_equal(grown, field):
            break
        field = grown
    return np.where(np.isinf(field), 0, field)[tuple(map(slice, passable.shape))]
