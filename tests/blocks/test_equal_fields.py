"""Block by block, the field is that of `gridwave.distance`."""

import dask.array
import numpy as np
import pytest
import zarr
from zarr.storage import MemoryStore

import gridwave
from gridwave.blocks import cache, distance
from tests.blocks.helpers import check, porous, random_case, random_labels, solve, spiral


@pytest.mark.parametrize("seed", range(30))
def test_random_grids_chunks_and_rules(monkeypatch, seed):
    monkeypatch.setattr(cache, "MAX_BYTES", [0, 2000, 1 << 20][seed % 3])
    passable, sources, chunks, options = random_case(seed)
    check(passable, sources, chunks, **options)


@pytest.mark.parametrize("seed", range(30, 50))
def test_random_labels(monkeypatch, seed):
    monkeypatch.setattr(cache, "MAX_BYTES", [0, 2000, 1 << 20][seed % 3])
    passable, _, chunks, options = random_case(seed)
    check(
        passable, None, chunks, labels=random_labels(np.random.default_rng(seed), passable.shape), **options
    )


def test_a_cell_that_is_given_twice_has_the_least_of_its_labels():
    grid, mask = np.array([[0, 0, 0, 0, 9, 3]] * 2), np.array([[1, 0, 0, 0, 1, 0], [0] * 6], bool)
    sources = [gridwave.Raster(grid, None), gridwave.Face(1, "first"), mask]
    outcome = check(np.ones((2, 6), bool), sources, 2, labels=None)
    assert outcome.labels[...].tolist() == [[1, 1, 1, 2, 2, 3], [1, 1, 1, 9, 9, 3]]


def test_negative_labels_are_refused(tmp_path):
    with pytest.raises(ValueError, match=r"0 or more, found -1 at \(2, 3\)"):
        solve(
            np.ones((3, 4), bool),
            None,
            tmp_path / "out",
            labels=-np.eye(3, 4, 1, int) * [0, 0, 0, 1],
            chunks=2,
        )
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("connectivity", "cut_corners"), [(1, True), (2, True), (2, False)])
def test_chunks_of_one_cell(connectivity, cut_corners):
    check(porous((4, 5)), (0, 0), 1, connectivity=connectivity, cut_corners=cut_corners, periodic=[0, 1])


@pytest.mark.parametrize("cut_corners", [True, False])
@pytest.mark.parametrize("blocked", [[], [(1, 2)], [(2, 1)], [(1, 2), (2, 1)]])
def test_a_step_across_the_corner_of_four_chunks(blocked, cut_corners):
    passable = np.ones((4, 4), bool)
    for cell in blocked:
        passable[cell] = False
    outcome = check(passable, (1, 1), 2, connectivity=2, cut_corners=cut_corners, limit=1)
    assert outcome.field[2, 2] == (1 if cut_corners or not blocked else -1)


def test_a_way_that_touches_chunks_only_at_their_corners():
    passable = np.zeros((6, 6, 6), bool)
    passable[(range(6),) * 3] = True
    outcome = check(passable, (0, 0, 0), 2, connectivity=3)
    assert (outcome.summary.farthest, outcome.field.nchunks_initialized) == (5, 3)


@pytest.mark.parametrize("cut_corners", [True, False])
@pytest.mark.parametrize(("shape", "chunks"), [((2, 6), (1, 6)), ((5, 6), (3, 6)), ((5, 6), (4, 5))])
def test_periodic_axes_of_one_or_two_chunks(shape, chunks, cut_corners):
    check(porous(shape), (0, 0), chunks, connectivity=2, cut_corners=cut_corners, periodic=True)


def test_a_spiral_enters_the_same_blocks_many_times():
    outcome = check(spiral(31), (0, 0), 16)
    assert outcome.blocks == 4
    assert outcome.visits > 25


@pytest.mark.parametrize("seed", range(6))
def test_a_thin_wave_that_meets_short_cuts(seed):
    rng = np.random.default_rng(seed)
    passable = spiral(41) | (rng.random((41, 41)) < 0.01)
    check(passable, (0, 0), (21, 14), connectivity=1 + seed % 2, cut_corners=seed < 3, workers=1 + seed % 3)


def test_an_upper_bound_may_exceed_the_type_of_the_field():
    # The first block is first solved along a winding way, before the one beside it offers short cuts.
    passable = np.ones((21, 22), bool)
    passable[1::4, :20] = passable[3::4, 1:21] = False
    assert gridwave.distance(passable[:, :21], (0, 0)).max() > 127
    assert check(passable, (0, 0), 21, dtype=np.int8).summary.farthest < 127


@pytest.mark.parametrize("dtype", [np.int8, np.int16, np.int64])
def test_the_largest_int8_fits_every_type(dtype):
    assert check(np.ones(128, bool), [0], 50, dtype=dtype).summary.farthest == 127


def test_a_distance_that_does_not_fit_is_an_error_and_leaves_nothing(tmp_path):
    with pytest.raises(ValueError, match=r"cell \(128,\) is 128 steps away, which does not fit int8"):
        solve(np.ones(129, bool), [0], tmp_path / "out", chunks=50, dtype=np.int8)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("limit", [0, 2.5, np.inf, 10**30])
def test_limits(limit):
    check(porous((6, 6)), (0, 0), 3, limit=limit)


def test_no_source():
    assert check(porous((6, 6)), [], 3).field.nchunks_initialized == 0


def test_an_empty_grid():
    assert distance(np.ones((0, 4), bool), [], MemoryStore()).shape == (0, 4)


def test_faces_masks_and_coordinates_together():
    passable = porous((7, 8))
    mask = np.zeros_like(passable)
    mask[5, 1:3] = True
    field = solve(passable, [gridwave.Face(1, "last"), mask, (0, 0)], MemoryStore(), chunks=3).field
    mask[:, 7] = mask[0, 0] = True
    np.testing.assert_array_equal(field[...], gridwave.distance(passable, mask))


KINDS = {
    "list": lambda array, _: array.tolist(),
    "strided": lambda array, _: np.asfortranarray(array.repeat(2, axis=1))[:, ::2],
    "dask": lambda array, _: dask.array.from_array(array, chunks=((2, 4, 1), (5, 3))),
    "zarr 2": lambda array, path: zarr.create_array(path, data=array, chunks=(4, 5), zarr_format=2),
    "shards": lambda array, path: zarr.create_array(path, data=array, chunks=(4, 4), shards=(8, 8)),
}


@pytest.mark.parametrize("kind", KINDS)
def test_kinds_of_array(kind, tmp_path):
    passable = porous((7, 8)) * np.int16(256)
    sources = np.zeros((7, 8), bool)
    sources[-1] = True
    make = KINDS[kind]
    field = distance(make(passable, tmp_path / "p"), make(sources, tmp_path / "s"), tmp_path / "out")
    np.testing.assert_array_equal(field[...], gridwave.distance(passable, sources))


def test_any_nonzero_byte_is_true():
    check((porous((6, 6)) * np.uint8(254)).view(bool), (np.eye(6, dtype=np.uint8) * 2).view(bool), 4)


def test_more_cells_than_32_bits_count():
    passable = zarr.zeros(2**31 + 5, chunks=2**24, dtype=bool)
    passable[-8:] = True
    field = distance(passable, [2**31 + 4], MemoryStore(), dtype=np.int8)
    assert field[-9:].tolist() == [-1, 7, 6, 5, 4, 3, 2, 1, 0]
    assert field.attrs["gridwave"]["summary"]["farthest_cell"] == [2**31 - 3]
