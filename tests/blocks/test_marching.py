"""At any angle, blocks are within 3% of memory beyond ten cells, and within 2% at nearly every cell."""

import numpy as np
import pytest
from scipy import ndimage
from zarr.storage import MemoryStore

import gridwave
from tests.blocks.helpers import stop_after


def smooth(shape, sigma, seed=0):
    values = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=shape), sigma, mode="wrap")
    return values / values.std()


def roads(shape):
    cost = np.choose(np.digitize(smooth(shape, 4), [-0.5, 0.5]), [5, 20, 60])
    cost[7::19] = cost[:, 5::23] = 1
    return cost


PLANE, SPACE = (70, 75), (30, 28, 32)
CASES = {
    "open plane": (np.ones(PLANE, bool), 16, {}),
    "islands": (smooth(PLANE, 2) < 0.7, 16, {}),
    "roads": (np.ones(PLANE, bool), 23, {"cost": roads(PLANE)}),
    "pores in thick slices": (smooth(SPACE, (1, 2, 2))[:10] < 0, (10, 28, 16), {"spacing": (4, 1, 1)}),
    "periodic pores": (smooth(SPACE, 2) < 0, (15, 27, 32), {"periodic": True}),
    "smooth cost": (np.ones(SPACE, bool), (16, 28, 32), {"cost": np.exp(smooth(SPACE, 4) / 2)}),
}


def sources_in(passable, count):
    """Cells of its largest part."""
    parts, _ = ndimage.label(passable)
    cells = np.argwhere(parts == np.bincount(parts[passable]).argmax())
    return cells[np.random.default_rng(1).choice(len(cells), count)]


def assert_close(times, expected, sources):
    np.testing.assert_array_equal(times < np.inf, expected < np.inf)
    is_far = ndimage.distance_transform_edt(expected > 0) > 10
    assert np.count_nonzero(is_far & (expected < np.inf)) > 100 * len(sources)
    np.testing.assert_allclose(times[is_far], expected[is_far], rtol=0.03)
    assert np.isclose(times[is_far], expected[is_far], rtol=0.02).mean() > 0.999


@pytest.mark.parametrize("name", CASES)
def test_times_and_labels(name):
    passable, chunks, options = CASES[name]
    ground, sources = gridwave.Map(passable, any_angle=True, **options), sources_in(passable, 2)
    field = ground.spread(sources, store=MemoryStore(), chunks=chunks)
    times, labels = field.times[...], field.labels[...]
    alone = np.array([ground.spread(source).times for source in sources])
    assert_close(times, ground.spread(sources).times, sources)
    assert (field.summary["reached"], field.summary["farthest"]) == (
        np.count_nonzero(labels),
        times[labels > 0].max(),
    )
    is_clear = alone.max(axis=0) > alone.min(axis=0) + options.get("cost", 1)  # by a cell
    np.testing.assert_array_equal(labels[is_clear], alone.argmin(axis=0)[is_clear] + 1)


def test_tiny_costs_cross_a_seam_as_ordinary_ones_do():
    cost = np.random.default_rng(0).choice([1.0, 3.0], (9, 18))
    ordinary, tiny = (
        gridwave.Map(cost > 0, cost=cost * unit, any_angle=True)
        .spread((0, 0), store=MemoryStore(), chunks=9)
        .times[...]
        / unit
        for unit in (1, 2.0**-900)
    )
    np.testing.assert_allclose(tiny, ordinary, rtol=1e-3)


def test_five_axes_are_refused():
    with pytest.raises(ValueError, match="at most 4 axes, found 5"):
        gridwave.Map(np.ones((2,) * 5, bool), any_angle=True).spread((0,) * 5, store=MemoryStore())


def test_a_run_resumes_from_its_rims_and_keeps_to_its_limit(tmp_path):
    passable = CASES["islands"][0]
    ground, source = gridwave.Map(passable, spacing=1), sources_in(passable, 1)
    with pytest.raises(KeyboardInterrupt):
        ground.spread(source, store=tmp_path, chunks=25, limit=40, progress=stop_after(12))
    assert list(tmp_path.glob("gridwave-work/rims/*"))
    times, expected = ground.spread(source, store=tmp_path, limit=40).times[...], ground.spread(source).times
    is_inside = expected < 40 / 1.02
    assert_close(np.where(is_inside, times, np.inf), np.where(is_inside, expected, np.inf), source)
    assert times[times < np.inf].max() <= 40
