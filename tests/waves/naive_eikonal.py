"""Times at any angle the slow and plain way: shortest ways over many points on the surface of every cell.

Within a cell any two points are joined by a straight line, and a point is shared with each cell that the
grid lets one step to. Every such way is a real one, so the times are upper bounds, and they close in on the
truth as the square of the points' distance.
"""

import heapq
import itertools

import numpy as np


def can_step(passable, cell, move, cut_corners):
    other = tuple(x + change for x, change in zip(cell, move, strict=True))
    if not all(0 <= x < side for x, side in zip(other, passable.shape, strict=True)) or not passable[other]:
        return False
    box = (slice(min(pair), max(pair) + 1) for pair in zip(cell, other, strict=True))
    return cut_corners or passable[tuple(box)].all()


def steiner_times(passable, sources, cost=None, spacing=1.0, connectivity=1, cut_corners=True, parts=4):
    """`parts`, an even number or one for each axis, is how many pieces a cell's edge is cut into."""
    ndim, parts = passable.ndim, np.broadcast_to(parts, passable.ndim)
    cost = np.ones(passable.shape) if cost is None else cost
    points = np.indices(parts + 1).reshape(ndim, -1).T / parts - 0.5
    points = np.vstack([points[(abs(points) == 0.5).any(axis=1)], np.zeros(ndim)])  # the centre is last
    lengths = np.linalg.norm((points[:, None] - points) * spacing, axis=2)
    gates = []
    for move in itertools.product((-1, 0, 1), repeat=ndim):
        if 0 < np.count_nonzero(move) <= connectivity:
            sides = points @ move * 2 / np.count_nonzero(move)
            gates.append((move, np.flatnonzero(sides == 1), np.flatnonzero(sides == -1)))
    times = np.full((*passable.shape, len(points)), np.inf)
    is_new = np.zeros(times.shape, bool)
    queue = [(0.0, tuple(source)) for source in sources]
    for _, cell in queue:
        times[cell][-1], is_new[cell][-1] = 0, True
    while queue:
        _, cell = heapq.heappop(queue)
        new, own = is_new[cell], times[cell]
        if not new.any():
            continue
        np.minimum(own, (own[new, None] + cost[cell] * lengths[new]).min(axis=0), out=own)
        new[:] = False
        for move, here, there in gates:
            if can_step(passable, cell, move, cut_corners):
                other = tuple(x + change for x, change in zip(cell, move, strict=True))
                wins = own[here] < times[other][there] * (1 - 1e-5)
                if wins.any():
                    times[other][there[wins]], is_new[other][there[wins]] = own[here[wins]], True
                    heapq.heappush(queue, (own[here[wins]].min(), other))
    return times[..., -1]


def time_along(points, passable, cost=None, spacing=1.0):
    """The time of a polyline, at the cheapest closed box that holds each piece; inf through a wall."""
    cost = np.where(passable, 1.0 if cost is None else cost, np.inf)
    total = 0.0
    for start, end in itertools.pairwise(points):
        cuts = {0.0, 1.0}
        for a, b in zip(start, end, strict=True):
            faces = np.arange(np.floor(min(a, b)) - 0.5, max(a, b))
            cuts.update((face - a) / (b - a) for face in faces if min(a, b) < face < max(a, b))
        for low, high in itertools.pairwise(sorted(cuts)):
            middle = start + (end - start) * (low + high) / 2
            box = tuple(slice(max(int(np.ceil(x - 0.5 - 1e-9)), 0), int(x + 1.5 + 1e-9)) for x in middle)
            if length := np.linalg.norm((end - start) * (high - low) * spacing):
                total += length * cost[box].min(initial=np.inf)
    return total
