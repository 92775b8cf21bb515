"""The way back from every cell, and the bands of time as polygons."""

import json
import math
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pyogrio.raw
import pytest
import rasterio
import shapely

import gridwave
from gridwave import Map
from tests.cli.masks.maps import geotiff
from tests.waves import naive_times
from tests.waves.terrains import random_case, with_heights


@pytest.mark.parametrize("seed", range(27))
def test_directions_lead_to_the_seed_of_each_label_in_its_time(seed):
    passable, cells, options = random_case(seed, (8, 9) if seed % 3 else None)
    if seed % 3 == 1:
        options = with_heights(
            options | {"spacing": None}, np.random.default_rng(seed).random(passable.shape)
        )
    if seed % 3 == 2:
        options |= {"moves": "16-way"}
        del options["connectivity"], options["cut_corners"]
    field = Map(passable, **options).spread(cells[:3], toward=True)
    assert field.directions.shape == (*passable.shape, passable.ndim)
    assert not field.directions[field.times == math.inf].any()
    for cell in np.argwhere(field.times < math.inf)[::5]:
        way = [cell]
        while field.directions[*way[-1]].any() and len(way) <= passable.size:
            way.append((way[-1] + field.directions[*way[-1]]) % passable.shape)
        assert any((way[-1] == source).all() for source in cells[:3])
        assert field.labels[*way[-1]] == field.labels[*cell]
        assert naive_times.route_length(np.array(way), passable, **options) == pytest.approx(
            field.times[*cell]
        )


@pytest.mark.parametrize(("down", "north"), [(-30, 90), (30, 270)])
def test_directions_are_degrees_anticlockwise_from_east(facts, down, north):
    geotiff("a.tif", np.ones((3, 5), np.uint8), transform=(30, 0, 500_000, 0, down, 4_000_000))
    facts("distance a.tif --cost a.tif --source 1,2 --directions b.tif")
    with rasterio.open("b.tif") as file:
        degrees = file.read(1)
    assert degrees[[1, 1, 2, 1], [0, 3, 2, 2]].tolist() == [360, 180, north, 0]
    assert degrees[2, 0] == (22.5 if north == 90 else 337.5)


@pytest.mark.skipif(shutil.which("grass") is None, reason="needs GRASS")
def test_grass_follows_them_at_the_same_cost(facts):
    cost = np.random.default_rng(0).uniform(1, 9, (30, 40))
    geotiff("a.tif", cost)
    facts("distance a.tif --cost a.tif --source 2,3 --directions b.tif -o times.npy")
    script = (
        "r.in.gdal b.tif output=back && g.region raster=back && "
        "r.path back format=degree vector_path=way start_coordinates=501155,3999145 && "
        "v.out.ascii way format=wkt output=way.txt"
    )
    subprocess.run(
        ["grass", "--tmp-location", "b.tif", "--exec", "sh", "-c", script], check=True, capture_output=True
    )
    points = shapely.get_coordinates(shapely.from_wkt(Path("way.txt").read_text()))
    way = gridwave.read("a.tif").geometry.cell(points)
    time = naive_times.route_length(way, cost > 0, cost=cost, spacing=(30, 30), moves="16-way")
    assert (way[-1].tolist(), time) == ([2, 3], pytest.approx(np.load("times.npy")[28, 38]))


def test_isochrones_cover_the_cells_within_each_band(facts, refusal, room):
    geotiff("a.tif", room.astype(np.uint8))
    line = "distance a.tif --source 0,0 --connectivity 1"
    assert "--bands" in refusal(f"{line} --isochrones a.gpkg")
    totals = facts(f"{line} --bands 60,150 --isochrones a.gpkg --isochrones a.geojson")["totals"]
    meta, _, areas, (limits, units) = pyogrio.raw.read("a.gpkg")
    assert (meta["crs"], limits.tolist(), set(units)) == ("EPSG:32633", [150, 60], {"m"})
    assert shapely.area(shapely.from_wkb(areas)).tolist() == [900 * totals[f"within_{x}"] for x in (150, 60)]
    first = json.loads(Path("a.geojson").read_text())["features"][0]
    assert shapely.geometry.shape(first["geometry"]).bounds[0] == pytest.approx(15)
