"""Other people's mazes and scenarios, with the lengths that they publish."""

import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

MAZES = {"tiny": 15, "small": 44, "normal": 308, "braid200": 596, "combo400": 1008, "braid2k": 4572}
SCENARIOS = ["arena.map.scen", "maze512-32-9.map.scen", "AcrosstheCape.map.scen", "Simple.3dmap.3dscen"]


@pytest.mark.parametrize("name", MAZES)
def test_mazes(facts, shared, name):
    path = shared / "data" / "mazes" / f"{name}.png"
    with Image.open(path) as image:
        grey = np.asarray(image.convert("L"))
    start, goal = (0, grey[0].argmax()), (len(grey) - 1, grey[-1].argmax())
    assert facts("path --start {},{} --goal {},{}".format(*start, *goal), path)["length"] == MAZES[name]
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


DEPOT = "robots/depot.yaml --start -5.01,-5.01 --goal 21.01,5.01 --connectivity 2 --no-cut-corners"
WAREHOUSE = "robots/warehouse.yaml --start -12.01,-22.01 --goal 12.01,22.01 --connectivity 2 --no-cut-corners"
HILLS = "terrain/jacksboro.tif --start -84.40,36.72 --goal -84.10,36.46 --connectivity 2"
VESSEL = "--threshold 0 --invert --start -235.5,-98.4,30.0 --goal -218.8,-180.2,15.0 --connectivity 3"


@pytest.mark.parametrize(
    ("line", "length", "unit"),
    [
        (DEPOT, "30.192136", "m"),
        (WAREHOUSE, "57.877316", "m"),
        (f"{DEPOT} --any-angle", "27.903450", "m"),
        (f"{WAREHOUSE} --any-angle", "54.559688", "m"),
        (f"{HILLS} --threshold 0", "40638.12", "m"),
        (f"{HILLS} --elevation terrain/jacksboro.tif", "33133.99", "s"),
        (f"{HILLS} --elevation terrain/jacksboro.tif --toward", "33369.97", "s"),
        (f"vessel/aorta-final-levelset.mha {VESSEL}", "95.707", "mm"),
    ],
)
def test_routes_in_the_world(facts, shared, monkeypatch, line, length, unit):
    monkeypatch.chdir(shared / "data")
    found = facts(f"path {line} --world")
    assert (f"{found['length']:.{len(length.split('.')[1])}f}", found["unit"]) == (length, unit)
