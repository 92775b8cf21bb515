"""Seeded random grids, costs and options for the tests of travel times and routes."""

import functools

import numpy as np

from tests.waves import naive_times

COSTS = {
    "none": lambda rng, shape: None,
    "mild": lambda rng, shape: rng.uniform(1, 10, shape),
    "float32": lambda rng, shape: rng.uniform(0.1, 3, shape).astype(np.float32),
    "uint8": lambda rng, shape: rng.integers(1, 256, shape, np.uint8),
    "uint16": lambda rng, shape: rng.integers(0, 65536, shape, np.uint16),
    "plateaus": lambda rng, shape: rng.random(shape) < 0.5,
    "wild": lambda rng, shape: 10 ** rng.uniform(-12, 12, shape),
    "soft walls": lambda rng, shape: np.where(rng.random(shape) < 0.3, 10**6, 1),
    "infinite": lambda rng, shape: np.where(rng.random(shape) < 0.15, np.inf, rng.random(shape)),
}
LONGEST_SIDE = {1: 40, 2: 14, 3: 7, 4: 4, 5: 3}


def random_case(seed, shape=None):
    """A mask, its open cells in random order, and options in any combination."""
    rng = np.random.default_rng(seed)
    if shape is None:
        ndim = int(rng.choice([1, 2, 2, 2, 3, 3, 3, 4, 5]))
        shape = tuple(rng.integers(1, LONGEST_SIDE[ndim] + 1, ndim).tolist())
    passable = rng.random(shape) >= rng.choice([0, 0.1, 0.3])
    cost = list(COSTS.values())[seed % len(COSTS)](rng, shape)
    passable.flat[0] = True
    usable = passable
    if cost is not None and cost.dtype.kind == "f":
        cost.flat[0] = 1
        usable = passable & (cost < np.inf)
        cost[~passable] = rng.choice([np.nan, -1, -np.inf, np.inf, 0], shape)[~passable]
    options = {
        "cost": cost,
        "spacing": [None, rng.uniform(0.5, 2, len(shape)), 10 ** rng.uniform(-2, 2, len(shape))][
            rng.integers(3)
        ],
        "connectivity": int(rng.integers(1, len(shape) + 1)),
        "cut_corners": bool(rng.integers(2)),
        "periodic": (rng.random(len(shape)) < 0.3).tolist(),
    }
    return passable, rng.permutation(np.argwhere(usable)), options


def with_heights(options, elevation):
    """A cost beside heights must say that it is a factor."""
    return options | {"elevation": elevation} | ({} if options["cost"] is None else {"cost_unit": "factor"})


@functools.cache
def solved_case(seed, shape=None):
    """A mask, one to three sources, options, and the naive times."""
    passable, cells, options = random_case(seed, shape)
    sources = cells[: 1 + seed // len(COSTS) % 3]
    return passable, sources, options, naive_times.travel_time(passable, sources.tolist(), **options)
