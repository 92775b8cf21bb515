"""A field in a plain Zarr array is of one kind, whether it was found in memory or in blocks."""

import numpy as np
import pytest
import zarr

import gridwave
from tests.blocks.helpers import contents, porous

GRID, TOWNS = porous((9, 11)), [[0, 0], [1, 1]]
COST = np.arange(99, dtype=np.int16).reshape(GRID.shape)
UTM = gridwave.Geometry([[0, 100, 5e5], [-100, 0, 4e6], [0, 0, 1]], "EPSG:32633")
WALK = {"cost": COST, "cost_unit": "min/m", "elevation": COST, "geometry": UTM}


def from_memory(out, sources=TOWNS, **options):
    gridwave.Map(GRID, **options).spread(sources, toward=True, limit=1e4).write(out)


def from_blocks(out, sources=TOWNS, **options):
    gridwave.Map(GRID, **options).spread(sources, toward=True, limit=1e4, store=out)


@pytest.mark.parametrize(
    ("options", "method", "unit"),
    [
        ({"steps": True}, "grid", None),
        ({"geometry": UTM, "connectivity": 2}, "grid", "m"),
        (WALK, "16-way", "min"),
    ],
)
def test_both_store_the_same_bytes(tmp_path, options, method, unit):
    from_memory(tmp_path / "a.zarr", **options)
    from_blocks(tmp_path / "b.zarr", **options)
    assert contents(tmp_path / "a.zarr") == contents(tmp_path / "b.zarr")
    record = zarr.open_array(tmp_path / "a.zarr").attrs["gridwave"]
    assert (record["method"], record["unit"]) == (method, unit)
    labels = gridwave.read(tmp_path / "a.zarr/gridwave-labels")
    assert (labels.values[1, 1], labels.geometry) == (2, options.get("geometry"))


@pytest.mark.parametrize("first", [from_memory, from_blocks])
@pytest.mark.parametrize("second", [from_memory, from_blocks])
def test_the_same_field_is_kept_and_any_other_is_refused(tmp_path, first, second):
    first(out := tmp_path / "a.zarr", **WALK)
    (out / "notes.txt").write_text("mine")
    before = contents(out)
    second(out, **WALK)
    for change, message in [
        ({"sources": TOWNS[:1]}, "other sources"),
        ({"elevation": -COST}, "another elevation"),
        ({"connectivity": 2}, "method 16-way, not grid"),
    ]:
        with pytest.raises(ValueError, match=f"{message}; it is left untouched"):
            second(out, **WALK | change)
    assert contents(out) == before


@pytest.mark.parametrize("store", [from_memory, from_blocks])
def test_a_grid_that_is_no_field_is_never_replaced(tmp_path, store):
    gridwave.write(out := tmp_path / "a.zarr", COST)
    before = contents(out)
    with pytest.raises(ValueError, match="not a field that gridwave stored; it is left untouched"):
        store(out)
    assert contents(out) == before


def test_a_slope_cost_is_known_by_its_answers(tmp_path):
    from_memory(out := tmp_path / "a.zarr", elevation=COST, slope_cost=lambda slope: 1 + slope**2)
    from_blocks(out, elevation=COST, slope_cost=lambda slope: slope * slope + 1)
    with pytest.raises(ValueError, match="another slope_cost"):
        from_blocks(out, elevation=COST, slope_cost=abs)


def test_a_reused_field_takes_the_new_unit(tmp_path):
    for unit in ("min", "s"):
        from_blocks(tmp_path, cost=COST, cost_unit=f"{unit}/m", spacing=1)
        assert zarr.open_array(tmp_path).attrs["gridwave"]["unit"] == unit


def test_a_field_in_blocks_is_copied_with_its_record(tmp_path):
    gridwave.Map(GRID, **WALK).spread(TOWNS, store=tmp_path / "a.zarr").write(tmp_path / "b.zarr")
    assert contents(tmp_path / "a.zarr") == contents(tmp_path / "b.zarr")
