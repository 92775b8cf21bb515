"""Other people's mazes and scenarios, with the lengths that they publish."""

import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.cli.masks.maps import rows_of

MAZES = {"tiny": 15, "small": 44, "normal": 308, "braid200": 596, "combo400": 1008, "braid2k": 4572}
SCENARIOS = ["arena.map.scen", "maze512-32-9.map.scen", "AcrosstheCape.map.scen", "Simple.3dmap.3dscen"]


@pytest.mark.parametrize("name", MAZES)
def test_mazes(facts, route, shared, name):
    path = shared / "data" / "mazes" / f"{name}.png"
    with Image.open(path) as image:
        grey = np.asarray(image.convert("L"))
    start, goal = (0, grey[0].argmax()), (len(grey) - 1, grey[-1].argmax())
    assert route("--start {},{} --goal {},{}".format(*start, *goal), path)["length"] == MAZES[name]
    facts("distance --source-face 0:first -o steps.npy", path)
    assert np.load("steps.npy")[goal] == MAZES[name]


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenarios(facts, shared, name):
    """About 80 queries of each, spread over its whole range; all of them with GRIDWAVE_ALL_QUERIES=1."""
    path = shared / "data" / "movingai" / name
    lines = path.read_text().splitlines(keepends=True)
    head = 2 if name.endswith(".3dscen") else 1
    queries = lines[head :: 1 if os.environ.get("GRIDWAVE_ALL_QUERIES") else len(lines) // 80]
    Path("some.scen").write_text("".join(lines[:head] + queries))
    found = facts("path --scen some.scen", path.with_suffix(""))
    assert found["matched"] == found["queries"] == len(queries)


DEPOT = "robots/depot.yaml --start -5.01,-5.01 --goal 21.01,5.01"
WAREHOUSE = "robots/warehouse.yaml --start -12.01,-22.01 --goal 12.01,22.01"
HILLS = "terrain/jacksboro.tif --start -84.40,36.72 --goal -84.10,36.46"
WALK = f"{HILLS} --elevation terrain/jacksboro.tif"
AORTA = "vessel/aorta-final-levelset.mha --threshold 0 --invert"
VESSEL = f"{AORTA} --start -235.5,-98.4,30.0 --goal -218.8,-180.2,15.0"


@pytest.mark.parametrize(
    ("line", "length", "unit", "method"),
    [
        (DEPOT, "27.903450", "m", "any-angle"),
        (WAREHOUSE, "54.559688", "m", "any-angle"),
        (f"{HILLS} --threshold 0", "39780.34", "m", "16-way"),
        (WALK, "32111.46", "s", "16-way"),
        (VESSEL, "84.765", "mm", "any-angle"),
        (f"{DEPOT} --connectivity 2 --no-cut-corners", "30.192136", "m", "grid"),
        (f"{WAREHOUSE} --connectivity 2 --no-cut-corners", "57.877316", "m", "grid"),
        (f"{HILLS} --threshold 0 --connectivity 2", "40638.12", "m", "grid"),
        (f"{WALK} --connectivity 2", "33133.99", "s", "grid"),
        (f"{WALK} --connectivity 2 --toward", "33369.97", "s", "grid"),
        (f"{VESSEL} --connectivity 3", "95.707", "mm", "grid"),
    ],
)
def test_routes_in_the_world(facts, shared, monkeypatch, line, length, unit, method):
    monkeypatch.chdir(shared / "data")
    found = facts(f"path {line} --world")
    shown = f"{found['routes'][0]['length']:.{len(length.split('.')[1])}f}"
    assert (shown, found["unit"], found["method"]) == (length, unit, method)


def test_the_farthest_cell_of_senegal(facts, shared, monkeypatch):
    monkeypatch.chdir(shared / "data/senegal")
    found = facts("distance friction.tif --cost friction.tif --source-points cities.geojson")["farthest"]
    assert (round(found["distance"], 2), found["cell"]) == (1238.44, [22, 661])


MALAWI = "friction.tif --cost friction.tif --cost-unit min/m --source-points facilities.gpkg"


def test_who_is_served_in_malawi(facts, shared, monkeypatch, tmp_path):
    monkeypatch.chdir(shared / "data/malawi")
    found = facts(f"distance {MALAWI} --weights population.tif --bands 30,60,120 --table", tmp_path / "a.csv")
    assert (round(found["farthest"]["distance"], 2), found["unit"]) == (1252.52, "min")
    assert [round(found["totals"][f"within_{band}"]) for band in (30, 60, 120)] == [
        861_510,
        1_315_236,
        2_167_299,
    ]
    within = {row["name"]: round(float(row["within_60"])) for row in rows_of(tmp_path / "a.csv")}
    assert (within["Queen Elizabeth Centre Hospital"], within["Chabvala Health Centre"]) == (889_696, 1_192)


def test_the_referral_table_of_malawi(facts, shared, monkeypatch, tmp_path):
    monkeypatch.chdir(shared / "data/malawi")
    facts(
        f"path {MALAWI} --goal-points facilities.gpkg --all-pairs --connectivity 2 --table",
        tmp_path / "a.csv",
    )
    minutes = {(row["from"], row["to"]): float(row["length"]) for row in rows_of(tmp_path / "a.csv")}
    published = rows_of("referrals.csv")
    assert len(published) >= 90
    for row in published:
        assert minutes[row["from__name"], row["to__name"]] == pytest.approx(
            float(row["time_m"]), rel=0.05, abs=0.5
        )
