"""Costs and heights are what their file declares. The rule of what is passable sees the stored values."""

import numpy as np
import pytest
import rasterio
import tifffile

import gridwave
from tests.cli.masks.maps import geotiff
from tests.formats.samples import UTM

STORED = np.int16([[10, 40, 90], [20, -1, 70]])
FEET = "EPSG:26910+6360"


def band(path, **declared):
    geotiff(path, STORED, nodata=-1)
    with rasterio.open(path, "r+") as file:
        for name, value in declared.items():
            setattr(file, name, (value,))


def farthest(facts, name, flags):
    return facts(f"distance {name} {flags} {name} --source 0,0")["farthest"]["distance"]


@pytest.mark.parametrize("flags", ["--cost", "--chunks 2 --cost", "--elevation"])
def test_scale_and_offset(facts, flags):
    band("packed.tif", scales=0.1, offsets=5)
    values = np.ma.masked_less(STORED, 0) * 0.1 + 5
    geotiff("plain.tif", values.filled(-1), nodata=-1)
    assert farthest(facts, "packed.tif", flags) == farthest(facts, "plain.tif", flags)
    assert gridwave.read("packed.tif").values.tolist() == values.tolist()
    assert facts("distance packed.tif --threshold 40 --source 0,1")["passable"] == 3


def test_a_scale_needs_no_georeferencing():
    item = '<GDALMetadata><Item name="SCALE" sample="0" role="scale">0.1</Item></GDALMetadata>'
    tifffile.imwrite("a.tif", STORED, extratags=[(42112, "s", 0, item)])
    np.testing.assert_allclose(gridwave.read("a.tif").values, STORED * 0.1)


@pytest.mark.parametrize(
    ("name", "metres"), [("feet.tif", 0.3048), ("system.tif", 1200 / 3937), ("system.asc", 1200 / 3937)]
)
def test_heights_in_feet(facts, name, metres):
    band("feet.tif", units="feet")
    geotiff("system.tif", STORED, FEET, nodata=-1)
    gridwave.write("system.asc", np.ma.masked_less(STORED, 0), gridwave.Geometry(UTM.affine, FEET))
    geotiff("plain.tif", np.where(STORED < 0, -1, STORED * metres), nodata=-1)
    expected = farthest(facts, "plain.tif", "--elevation")
    assert farthest(facts, name, "--elevation") == pytest.approx(expected, rel=1e-9)
    with pytest.warns(UserWarning, match="for metres, multiply them by 0.3048"):
        gridwave.read(name)


def test_an_unknown_unit_of_heights_is_refused(refusal):
    band("a.tif", units="fathom")
    assert "'fathom', which is no length" in refusal("distance a.tif --elevation a.tif --source 0,0")


def test_heights_on_a_map_in_feet_must_declare_their_unit(refusal, route):
    geotiff("a.tif", np.float32([[0, 10]]), "EPSG:2227", (100, 0, 6e6, 0, -100, 2e6))
    assert "heights declare no unit" in refusal("distance a.tif --elevation a.tif --source 0,0")
    with rasterio.open("a.tif", "r+") as file:
        file.units = ("ftUS",)
    seconds = 100 * 1200 / 3937 * 0.6 * np.exp(3.5 * 0.15)
    assert route("a.tif --elevation a.tif --start 0,0 --goal 0,1")["length"] == pytest.approx(seconds)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["times.tif", "times.asc"])
def test_a_field_is_not_declared_to_hold_heights(facts, name):
    geotiff("a.tif", STORED, FEET, nodata=-1)
    facts(f"distance a.tif --elevation a.tif --source 0,0 -o {name}")
    assert gridwave.read(name).geometry.crs == "EPSG:26910"


@pytest.mark.parametrize("unit", ["mph", "Knots", "ft/s"])
def test_a_speed_in_an_unknown_unit_is_not_taken_for_a_slowness(refusal, unit):
    band("a.tif", units=unit)
    assert "--cost-unit" in refusal("distance a.tif --cost a.tif --source 0,0")


def test_listed_moves_take_no_speed(refusal):
    band("a.tif", units="km/h")
    assert "no cost in km/h" in refusal("distance a.tif --cost a.tif --source 0,0 --moves hex")


@pytest.mark.filterwarnings("error::gridwave.errors.Notice")
def test_a_raster_keeps_its_unit_when_it_is_written_or_says_that_it_cannot():
    band("a.tif", units="km/h")
    speed = gridwave.read("a.tif")
    gridwave.write("b.tif", speed)
    gridwave.write("mask.asc", speed.passable(threshold=0))
    copy = gridwave.read("b.tif")
    assert gridwave.Map(copy, cost=copy).unit == "h"
    with pytest.warns(UserWarning, match="values are in km/h"):
        gridwave.write("b.asc", speed)
