"""Waves within the objects of a label image, beside one Map for each object; clearance; and centre lines."""

import itertools
import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gridwave
from gridwave import Map
from gridwave.methods.distance_transform import walls
from gridwave.methods.metric import as_metric
from gridwave.methods.objects import batches, waves
from tests.cli.masks.maps import rows_of
from tests.waves import naive_times
from tests.waves.terrains import random_case, with_heights


def label_case(seed):
    """Blocky objects that touch, some of them in several pieces."""
    passable, _, options = random_case(seed, [(9, 12), (4, 6, 6), (1, 6, 9)][seed % 3])
    rng = np.random.default_rng(seed)
    image = rng.choice([2, 5, 9, 300], np.add(passable.shape, 2) // 3)[
        np.ix_(*(np.arange(n) // 3 for n in passable.shape))
    ]
    if options["cost"] is not None:
        passable &= np.nan_to_num(options["cost"], posinf=-1, nan=-1) >= 0
    if seed % 4 == 1:
        options = with_heights(options | {"spacing": None}, rng.random(passable.shape))
    elif seed % 9 == 0:
        options |= {"steps": True, "spacing": None}
    return image * passable, rng.permutation(np.argwhere(passable))[:7], options


@pytest.mark.parametrize("batch_cells", [1, 10**6])
@pytest.mark.parametrize("seed", range(18))
def test_each_object_is_measured_as_if_it_were_alone(monkeypatch, seed, batch_cells):
    monkeypatch.setattr(batches, "BATCH_CELLS", batch_cells)
    image, cells, options = label_case(seed)
    ground, toward = Map(image, within_labels=True, **options), seed % 8 == 1
    field = pickle.loads(pickle.dumps(ground.spread(cells[:5], toward=toward, workers=1 + seed % 2)))
    seeds = np.zeros(image.shape, np.int32)
    seeds[*cells[:5].T] = range(1, 6)
    for label in np.unique(image[image != 0]):
        own, alone = image == label, Map(image == label, **options)
        expected = alone.spread(labels=seeds, toward=toward)
        for name in ("times", "labels", "directions"):
            assert_array_equal(getattr(field, name)[own], getattr(expected, name)[own], strict=True)
        for cell in np.argwhere(own)[::7]:
            assert field.route(cell) == expected.route(cell)
        for start, goal in itertools.product(cells[own[*cells.T]], cells):
            length = alone.lengths(start, goal) if own[*goal] else math.inf
            route = ground.route(start, goal)
            assert_allclose([ground.lengths(start, goal), route.length if route else math.inf], length, 1e-12)
    if not toward:
        assert_array_equal(gridwave.travel_time(image, cells[:5], within_labels=True, **options), field.times)
    assert not field.labels[image == 0].any()


@pytest.mark.parametrize("seed", range(15))
def test_one_wave_over_all_objects_equals_a_wave_in_each(monkeypatch, vector, seed):
    rng, shape = np.random.default_rng(seed), [(70, 100), (20, 17, 65), (31, 1, 64)][seed % 3]
    names = np.array([[0, 1, 2, 3], [0, 7, 2**40, 2**40 + 1], [0, 1, 2**60, 2**60 + 1]][seed % 5 // 2])
    image = rng.choice(names, np.add(shape, 3) // 4)[np.ix_(*(np.arange(n) // 4 for n in shape))]
    options = {"connectivity": 1 + seed % 4 % len(shape), "periodic": seed % 4 == 0}
    ground = Map(image, within_labels=True, cost=rng.integers(1, 4, shape) if seed % 2 else None, **options)
    # The first object's seeds have several labels, and the others' have one each.
    labels = np.where(image == names[1], rng.integers(1, 4, shape), 4 + (image == names[2]))
    seeds = labels * (rng.random(shape) < 0.01)
    found = []
    for overlap in (0, math.inf):
        monkeypatch.setattr(waves, "OVERLAP", overlap)
        found.append(ground.spread(labels=seeds, limit=30))
    assert_array_equal(found[0].times, found[1].times)
    assert_array_equal(found[0].labels, found[1].labels)


def test_a_place_with_objects_is_measured_at_any_angle():
    image = np.array([[1, 1, 2, 1], [1, 1, 2, 1], [1, 1, 1, 1]])
    ground = Map(image, within_labels=True, spacing=1)
    expected = gridwave.travel_time(image == 1, (0, 0), spacing=1)
    assert ground.method == "any-angle"
    assert_array_equal(ground.spread((0, 0)).times, expected)
    assert_array_equal(
        gridwave.nearest(image, np.eye(3, 4, dtype=int)[:1] * [[3], [0], [0]], within_labels=True),
        3 * (image == 1),
    )


@pytest.mark.parametrize("seed", range(8))
def test_diameters_lie_between_half_the_longest_way_and_all_of_it(seed):
    image, _, options = label_case(3 * seed)
    options |= {"steps": False, "elevation": None}
    table = Map(image, within_labels=True, **options).diameters()
    assert_array_equal(table["label"], np.unique(image[image != 0]))
    moves = {name: options[name] for name in ("cost", "spacing", "connectivity", "cut_corners", "periodic")}
    for label, diameter in zip(*table.values(), strict=True):
        fields = [
            naive_times.travel_time(image == label, [cell], **moves)
            for cell in np.argwhere(image == label).tolist()
        ]
        longest = max(field[field < math.inf].max() for field in fields)
        assert longest / 2 <= diameter <= longest * (1 + 1e-12)


def test_the_diameter_of_a_tree_is_exact_and_a_mask_has_its_pieces():
    comb = np.array(
        [[0, 0, 1, 0, 0, 0, 1], [1, 1, 1, 1, 1, 0, 0], [1, 0, 0, 0, 1, 0, 1], [1, 0, 0, 1, 1, 0, 1]]
    )
    assert {name: column.tolist() for name, column in Map(comb).diameters().items()} == {
        "label": [1, 2, 3],
        "diameter": [9, 0, 1],
    }


@pytest.mark.parametrize("seed", range(24))
def test_the_distance_transform_equals_a_comparison_of_all_cells(monkeypatch, seed):
    monkeypatch.setattr(walls, "SLICE", 64)
    image, _, options = label_case(seed)
    image = (image != 0) if seed % 2 else image.astype(np.uint16)
    spacing = np.random.default_rng(seed).uniform(0.3, 3, image.ndim)
    metric = as_metric(image.shape, spacing=spacing, periodic=options["periodic"])
    cells = np.argwhere(np.ones_like(image))
    gaps = abs(cells[:, None] - cells)
    gaps = np.where(options["periodic"], np.minimum(gaps, image.shape - gaps), gaps)
    squares = np.where(
        image.reshape(-1, 1) != image.reshape(-1), np.square(gaps * spacing).sum(axis=2), math.inf
    )
    assert_allclose(
        walls.squared_distances(image, metric).ravel(), np.where(image.ravel(), squares.min(axis=1), 0)
    )


def test_a_centred_route_follows_the_middle_of_a_bent_tube():
    radius = np.hypot(*np.indices((50, 50)))
    tube = abs(radius - 40) <= 6
    taut, centred = (Map(tube, spacing=1, centred=flag).route((0, 40), (40, 0)) for flag in (False, True))
    assert taut.distance < 0.93 * 20 * math.pi
    assert centred.distance == pytest.approx(20 * math.pi, rel=0.02)


def test_the_command_gives_each_object_a_row(facts, refusal):
    np.save("objects.npy", [[4, 4, 4, 7], [9, 9, 4, 7]])
    assert "--within-labels" in refusal("distance objects.npy --source 0,0")
    facts("distance objects.npy --within-labels --source 0,1 --source 0,3 --table a.csv")
    rows = [[row[key] for key in ("label", "cells", "farthest", "diameter")] for row in rows_of("a.csv")]
    assert rows == [["4", "4", "2.0", "3.0"], ["7", "2", "1.0", "1.0"], ["9", "0", "", "1.0"]]


def test_the_neurons(facts, shared, monkeypatch):
    monkeypatch.chdir(shared / "data/neurons")
    found = facts("distance labels.tif --within-labels --source-mask seeds.tif --connectivity 3 --bands 99")
    assert (found["reached"], found["unit"]) == (8_317_570, "um")
    assert (round(found["totals"]["mean"], 6), round(found["farthest"]["distance"], 6)) == (
        2.770178,
        11.853391,
    )
