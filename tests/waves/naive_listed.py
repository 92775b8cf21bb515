"""Dijkstra's algorithm over listed moves, on coordinates, written straight from their definition."""

import heapq
import math

import numpy as np


def edges(passable, moves, cost=None, periodic=False):
    """The time of the quickest move from each cell to each other that one leads to."""
    shape, found = passable.shape, {}
    wraps = np.broadcast_to(periodic, len(shape)).tolist()
    slowness = np.where(passable, 1 if cost is None else cost, math.inf)
    for move in moves:
        leaving, entering = (
            np.broadcast_to(True if mask is None else mask, shape) for mask in (move.leaving, move.entering)
        )
        for cell in map(tuple, np.argwhere((leaving != 0) & (slowness < math.inf)).tolist()):
            target = tuple(
                (x + d) % n if wrap else x + d
                for x, d, n, wrap in zip(cell, move.offset, shape, wraps, strict=True)
            )
            inside = all(0 <= x < n for x, n in zip(target, shape, strict=True))
            if inside and entering[target] and slowness[target] < math.inf:
                time = move.cost * float(slowness[target])
                found[cell, target] = min(time, found.get((cell, target), math.inf))
    return found


def times_from(source, shape, edges, toward=False):
    following = {}
    for ends, time in edges.items():
        following.setdefault(ends[toward], []).append((ends[not toward], time))
    times, queue = np.full(shape, math.inf), [(0.0, tuple(source))]
    while queue:
        time, cell = heapq.heappop(queue)
        if times[cell] == math.inf:
            times[cell] = time
            for target, step in following.get(cell, []):
                heapq.heappush(queue, (time + step, target))
    return times
