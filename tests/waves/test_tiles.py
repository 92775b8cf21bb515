"""Sweeps over many tiles, beside delta-stepping. The naive twin checks both on grids of a tile or two."""

import math
from contextlib import contextmanager

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gridwave import Geometry
from gridwave.methods import fields
from gridwave.methods.terrain import as_terrain
from tests.waves.terrains import COSTS

# Sides that fill their tiles, leave one cell over, or are shorter than a halo is wide.
SIDES = {2: [2, 3, 28, 29, 31, 57, 61, 90, 113], 3: [2, 5, 14, 15, 31, 43]}
TIES = [[0, 1, 2], [0.1, 0.2, 0.3], [1, 1, 1e15]]


def random_terrain(seed):
    rng = np.random.default_rng(seed)
    ndim = 3 if seed % 5 == 0 else 2
    shape = tuple(rng.choice(SIDES[ndim], ndim).tolist())
    costs = [*COSTS.values(), COSTS["none"], lambda rng, shape: rng.choice(TIES[seed % 3], shape)]
    options = {
        "cost": costs[rng.integers(len(costs))](rng, shape),
        "spacing": [None, rng.uniform(0.5, 2, ndim)][rng.integers(2)],
        "connectivity": int(rng.integers(1, ndim + 1)),
        "periodic": (rng.random(ndim) < 0.4).tolist(),
    }
    options |= [{}, {"cut_corners": False}, {"connectivity": 1, "moves": "16-way"}][rng.integers(5 - ndim)]
    if ndim == 2 and rng.random() < 0.3:
        options["elevation"] = rng.uniform(0, rng.choice([1, 400]), shape).astype(rng.choice(["f", "d", "H"]))
        options["slope_cost"] = [None, lambda slope: np.where(slope < 0.8, 1 + abs(slope), np.inf)][seed % 2]
    if ndim == 2 and rng.random() < 0.3:
        latitude = rng.integers(2)
        affine = np.array([[0, 1e-5, 0], [-0.5, 0, 90], [0, 0, 1]])[:, [latitude, 1 - latitude, 2]]
        options |= {"spacing": None, "geometry": Geometry(affine, crs="EPSG:4326")}
        options["periodic"][latitude] = False
    terrain = as_terrain(rng.random(shape) >= rng.choice([0, 0.002, 0.3]), **options)
    return terrain.reversed() if seed % 3 == 0 else terrain, rng.permutation(np.flatnonzero(terrain.passable))


@contextmanager
def by_tiles(answer):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fields, "suits", lambda terrain: answer)
        yield


def spread(terrain, cells, limit=math.inf, workers=1):
    times, ranks = np.empty(terrain.passable.size), np.zeros(terrain.passable.size, np.uint32)
    ranks[cells] = 2**32 - 2 - cells % 7
    fields.fill(terrain, cells, times, limit, workers, None, ranks)
    return times, ranks


def cases(seeds):
    """A terrain, sources, a limit, and the times and ranks by delta-stepping."""
    pytest.importorskip("pyproj")
    for seed in seeds:
        terrain, cells = random_terrain(seed)
        cells = cells[: [1, 3, 40][seed // 3 % 3]]
        if len(cells):
            with by_tiles(False):
                times, ranks = spread(terrain, cells)
            limit = math.inf if seed % 4 else float(np.median(times[times < math.inf]))
            yield (
                seed,
                terrain,
                cells,
                limit,
                np.where(times <= limit, times, math.inf),
                ranks * (times <= limit),
            )


def test_times_and_ranks_are_the_same_to_the_bit(vector, fine_grain):
    for seed, terrain, cells, limit, times, ranks in cases(range(120)):
        with by_tiles(True):
            found = spread(terrain, cells, limit, workers=1 + seed % 7 % 3)
        assert_array_equal(found[0], times, f"{seed=}")
        assert_array_equal(found[1], ranks, f"{seed=}")


def test_a_working_field_takes_times_and_then_ranks_a_few_at_a_time():
    for seed, terrain, cells, limit, times, ranks in cases(range(150, 230)):
        field, found = fields.blank(terrain), np.full(times.size, 2**32 - 1, np.uint32)
        with by_tiles(True):
            for part in np.array_split(cells, 2):
                fields.lower(terrain, field, part, np.zeros(len(part)), limit)
            for part in np.array_split(cells, 2):
                fields.lower_ranks(terrain, field, found, part, 2**32 - 2 - part % 7, limit)
        assert_array_equal(field.ravel(), np.where(terrain.passable.ravel(), times, np.nan), f"{seed=}")
        assert_array_equal(found, np.where(times < math.inf, ranks, 2**32 - 1), f"{seed=}")


def test_a_wave_toward_goals_gives_their_times(fine_grain):
    for seed, terrain, cells, limit, times, _ in cases(range(0, 360, 9)):
        goals = np.random.default_rng(seed).choice(np.flatnonzero(terrain.passable), 2)
        with by_tiles(True):
            field, found = fields.toward_goals(terrain, cells[0], goals, limit, workers=3)
        assert_array_equal(found, times[goals], f"{seed=}")
        assert (field >= times).all(), seed


def test_a_wave_stops_soon_after_a_near_goal():
    terrain = as_terrain(np.ones((400, 400), bool), connectivity=2)
    field, _ = fields.toward_goals(terrain, 0, np.array([40]), math.inf, workers=1)
    assert np.isfinite(field).mean() < 0.1


@pytest.mark.parametrize(
    ("shape", "share", "connectivity", "expected"),
    [
        ((200, 200), 0.7, 2, True),
        ((200, 200), 0.7, 1, False),
        ((40,) * 3, 0.5, 3, True),
        ((40,) * 3, 0.2, 3, False),
    ],
)
def test_tiles_are_not_for_thin_networks(shape, share, connectivity, expected):
    passable = np.random.default_rng(0).random(shape) < share
    assert fields.suits(as_terrain(passable, connectivity=connectivity)) == expected


def test_tiles_are_for_an_island_and_not_for_corridors():
    assert fields.suits(as_terrain(np.pad(np.ones((100, 100), bool), 100)))
    assert not fields.suits(as_terrain(np.tile([[True], [False]], (100, 200)), connectivity=2))
