"""Dijkstra's algorithm on coordinates, written straight from the definition of a step."""

import heapq
import itertools
import math

import numpy as np


def tobler(slope):
    return 0.6 * math.exp(3.5 * abs(slope + 0.05))


def sixteen_ways(cell, is_open, shape, wraps):
    """The change of each 16-way move that is allowed, and the cells that its segment passes through."""

    def open_cell(change):
        at = [x + d for x, d in zip(cell, change, strict=True)]
        if all(0 <= x < n or (wrap and n > 1) for x, n, wrap in zip(at, shape, wraps, strict=True)):
            at = tuple(x % n for x, n in zip(at, shape, strict=True))
            return at if is_open(at) else None
        return None

    for down, right in itertools.product(range(-2, 3), repeat=2):
        if math.gcd(down, right) == 1:
            passed = dict.fromkeys((round(t * down), round(t * right)) for t in (0, 0.4, 0.6, 1))
            crossed = [open_cell(change) for change in passed]
            squeezes = abs(down) == abs(right) and not (open_cell((down, 0)) or open_cell((0, right)))
            if all(crossed) and not squeezes:
                yield (down, right), crossed


def steps_from(
    cell,
    passable,
    cost=None,
    spacing=None,
    connectivity=1,
    cut_corners=True,
    periodic=False,
    elevation=None,
    slope_cost=tobler,
    between=None,
    moves=None,
    cost_unit="factor",
):
    """Each cell one step away, with the time of that step. `between` measures from a cell along a change."""
    wraps = periodic or [False] * passable.ndim
    sides = [1] * passable.ndim if spacing is None else list(spacing)

    def slowness(at):
        return 1.0 if cost is None else float(cost[at])

    if moves == "16-way":
        measure = between or (lambda _, change: math.hypot(*np.multiply(change, sides)))
        for change, crossed in sixteen_ways(
            cell, lambda at: passable[at] and slowness(at) < math.inf, passable.shape, wraps
        ):
            length = measure(cell, change)
            time = length * sum(map(slowness, crossed)) / len(crossed)
            if elevation is not None:
                heights = [float(elevation[at]) for at in crossed]
                middle = (heights[len(heights) // 2 - 1] + heights[len(heights) // 2]) / 2
                rises = middle - heights[0], heights[-1] - middle
                factor = sum(float(slope_cost(2 * rise / length)) for rise in rises) / 2
                if factor == math.inf:
                    continue
                time *= factor
            yield crossed[-1], time
        return

    # For each axis, each change that it allows, and the coordinate that it leads to.
    choices = [
        {d: (x + d) % n for d in (-1, 0, 1) if 0 <= x + d < n or (wrap and n > 1)}
        for x, n, wrap in zip(cell, passable.shape, wraps, strict=True)
    ]
    changes, targets = itertools.product(*choices), itertools.product(*(c.values() for c in choices))
    near = {
        change: target
        for change, target in zip(changes, targets, strict=True)
        if len(change) - change.count(0) <= connectivity and passable[target] and slowness(target) < math.inf
    }
    for change, target in near.items():
        if any(change) and (
            cut_corners or all(c in near for c in itertools.product(*({0, d} for d in change)))
        ):
            length = math.sqrt(math.fsum(side * side for side in itertools.compress(sides, change)))
            length = between(cell, change) if between else length
            time = length * ((slowness(cell) + slowness(target)) / 2)
            if elevation is not None:
                factor = float(slope_cost((float(elevation[target]) - float(elevation[cell])) / length))
                if factor == math.inf:
                    continue
                time *= factor
            yield target, time


def spread(passable, seeds, **options):
    """The time, label and steps of each cell, from a list of (cell, label). Ties go in that order."""
    times = np.full(passable.shape, math.inf)
    labels, counts = np.zeros(passable.shape, np.uint64), np.full(passable.shape, -1)
    queue = [(0.0, int(label), 0, tuple(cell)) for cell, label in seeds]
    heapq.heapify(queue)
    while queue:
        time, label, count, cell = heapq.heappop(queue)
        if times[cell] == math.inf:
            times[cell], labels[cell], counts[cell] = time, label, count
            for target, step in steps_from(cell, passable, **options):
                if times[target] == math.inf:
                    heapq.heappush(queue, (time + step, label, count + 1, target))
    return times, labels, counts


def travel_time(passable, sources, **options):
    """`sources` is a list of open cells."""
    return spread(passable, [(cell, 1) for cell in sources], **options)[0]


def route_length(cells, passable, **options):
    """The time along a route. A step that is not allowed is a ValueError."""
    length = 0.0
    for cell, following in itertools.pairwise(map(tuple, cells.tolist())):
        length += min(time for target, time in steps_from(cell, passable, **options) if target == following)
    return length
