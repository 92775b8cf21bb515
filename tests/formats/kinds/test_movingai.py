import numpy as np
import pytest

from gridwave.errors import InputError
from gridwave.formats.grids import open_grid
from gridwave.formats.kinds.movingai import Query, read_scenario
from tests.formats.samples import check_lazy

HEAD = b"type octile\nheight 2\nwidth 4\nmap\n"


@pytest.fixture
def read_map(tmp_path):
    def read_map(text):
        (tmp_path / "a.map").write_bytes(text)
        return open_grid(tmp_path / "a.map")

    return read_map


@pytest.fixture
def scenario_of(tmp_path):
    def scenario_of(text):
        (tmp_path / "a.scen").write_bytes(text)
        return read_scenario(tmp_path / "a.scen")

    return scenario_of


def test_terrain(read_map):
    assert read_map(HEAD + b".GS@\nOTW.\n").load().tolist() == [[1, 1, 1, 0], [0, 0, 0, 1]]


def test_voxels_are_x_y_z(read_map):
    expected = np.ones((2, 3, 4), bool)
    expected[1, 0, 3] = expected[0, 2, 1] = False
    check_lazy(read_map(b"voxel 2 3 4\n1 0 3\n0\t2  1\n"), expected)


def test_a_huge_voxel_map_opens_but_does_not_load(read_map):
    grid = read_map(b"voxel 1000000 1000000 100\n5 5 5\n")
    assert grid[5:6, 5:6, 4:6].tolist() == [[[True, False]]]
    with pytest.raises(InputError, match="of memory"):
        grid.load()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + b"....\n", "expected 2 rows, as its height says, found 1"),
        (HEAD + b"....\n" * 3, "expected 2 rows, as its height says, found 3"),
        (HEAD + b"....\n..", "line 6: expected 4 cells, found 2"),
        (HEAD + b"..#.\n....", "line 5, cell 3: expected one of .GS@OTW, found '#'"),
        (b"type octile\nheight 2\n", "cut short"),
        (b"type octile\nheight 2\nheight 2\nmap\n", "one height and one width"),
        (b"type octile\nheight 999999999\nwidth 999999999\nmap\n..\n", "expected 999999999 cells, found 2"),
        (b"voxel 2 2 2\n0 0 2\n", "line 2: voxel '0 0 2' is outside"),
        (b"voxel 2 2 2\n0 0 1\n0 0", "line 3: expected x y z"),
        (b"voxel 2 0 2\n", "at least 1"),
    ],
)
def test_bad_maps(read_map, text, message):
    with pytest.raises(InputError, match=message):
        read_map(text)


def test_a_flat_scenario_gives_x_before_y(scenario_of):
    scenario = scenario_of(b"version 1\n0\tmaps/my map.map\t4\t2\t3\t0\t2\t1\t1.41421\n")
    assert scenario[1:] == ("maps/my map.map", (2, 4), [Query(2, (0, 3), (1, 2), 1.41421)], 0)


def test_a_voxel_scenario(scenario_of):
    scenario = scenario_of(b"version 1\na.3dmap\n0 1 2 3 4 5 5.19615 1.000\n")
    assert scenario[1:] == ("a.3dmap", None, [Query(3, (0, 1, 2), (3, 4, 5), 5.19615)], 0)


def test_lengths_of_two_decimals_are_known_to_be_rounded(scenario_of):
    assert scenario_of(b"version 1.0\n0 a.map 4 2 3 0 2 1 1.41\n0 a.map 4 2 0 0 1 0 1.00\n").rounding == 0.005


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"", "empty"),
        (b"version 2\n", "expected 'version 1'"),
        (b"version 1\n", "no start and goal"),
        (b"version 1\n0 a.map 4 2 3 0 2 1\n", "line 2: expected bucket"),
        (b"version 1\n0 a.map 4 2 3 0 2 1 1\n0 b.map 4 2 3 0 2 1 1\n", "line 3: its map or size"),
        (b"version 1\na.3dmap\n0 1 2 3 4\n", "line 3: expected the start's"),
    ],
)
def test_bad_scenarios(scenario_of, text, message):
    with pytest.raises(InputError, match=message):
        scenario_of(text)
