"""What a file says of its cells and its places reaches the result."""

import json
from pathlib import Path

import numpy as np
import pytest
import zarr

import gridwave


def test_unknown_cells_of_a_ros_map_are_free_only_on_request(facts, refusal, room):
    Path("m.pgm").write_bytes(b"P5 3 1 255\n" + bytes([254, 205, 0]))
    Path("m.yaml").write_text("image: m.pgm\nresolution: 1\norigin: [0, 0, 0]\nfree_thresh: 0.25\n")
    assert facts("distance m.yaml --source 0,0")["passable"] == 1
    assert facts("distance m.yaml --source 0,0 --ros-thresholds")["passable"] == 2
    assert "--ros-thresholds is for a ROS map" in refusal("distance room.npy --source 0,0 --ros-thresholds")


def test_a_size_that_is_not_understood_is_never_replaced_unasked(refusal, route):
    zarr.create_array("a.zarr", data=np.ones((2, 3), bool), attributes={"grid_mapping": "crs"})
    line = "a.zarr --start 0,0 --goal 0,2"
    assert "its projection (grid_mapping)" in refusal(f"path {line}")
    assert [route(line, *way)["length"] for way in (["--steps"], ["--spacing", "5"])] == [2, 10]


@pytest.mark.parametrize(
    ("column", "name", "count"), [("name", None, 2), ("name", "name", 1), ("label", None, 1)]
)
def test_namesakes_are_one_source_only_if_the_name_is_their_label(room, column, name, count):
    Path("p.csv").write_text(f"row,column,{column}\n0,0,Health Post\n0,4,Health Post\n")
    field = gridwave.Map(room).spread(gridwave.read_places("p.csv", name=name))
    assert list(field.table()["name"]) == ["Health Post"] * count


def test_the_points_of_one_feature_are_one_source(room):
    Path("p.json").write_text(json.dumps({"type": "MultiPoint", "coordinates": [[0, 0], [4, 0]]}))
    ground = gridwave.Map(room, geometry=gridwave.Geometry([[0, 1, 0], [1, 0, 0], [0, 0, 1]]))
    assert list(ground.spread(gridwave.read_places("p.json")).table()["label"]) == [1]


@pytest.mark.parametrize(("crs", "heading"), [("EPSG:4326", "lon,lat"), ("EPSG:4301", "x,y")])
def test_a_route_in_degrees_is_read_back_onto_its_own_cells(crs, heading):
    place = gridwave.Geometry([[0, 1e-3, 139.69], [-1e-3, 0, 35.71], [0, 0, 1]], crs)
    route = gridwave.shortest_path(np.ones((1, 3), bool), (0, 0), (0, 2))
    gridwave.write("a.csv", route, place)
    assert Path("a.csv").read_text().startswith(heading)
    found = gridwave.read_places("a.csv", world=True).on((1, 3), place)
    assert [point.cells[0].tolist() for point in found] == route.cells.tolist()
