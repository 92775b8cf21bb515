import numpy as np
import pytest
from PIL import Image

import gridwave
from gridwave.errors import InputError

GREYS = np.uint8([[0, 205, 254], [255, 100, 10]])
YAML = """\
image: m.pgm
resolution: 5e-1
origin: [10, 20, 0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
"""


@pytest.fixture
def read(tmp_path):
    Image.fromarray(GREYS).save(tmp_path / "m.pgm")
    (tmp_path / "deep.pgm").write_bytes(b"P5 3 2 65535\n" + GREYS.repeat(2).tobytes())
    Image.fromarray(np.dstack([GREYS] * 3 + [np.uint8([[255, 255, 9], [255] * 3])])).save(tmp_path / "m.png")

    def read(old="", new="", encoding="utf-8"):
        (tmp_path / "m.yaml").write_bytes(YAML.replace(old, new).encode(encoding))
        return gridwave.read(tmp_path / "m.yaml")

    return read


@pytest.mark.parametrize(
    ("change", "free"),
    [
        (("\n", "\r\n", "utf-16"), [[0, 0, 1], [1, 0, 0]]),
        (("m.pgm", "deep.pgm"), [[0, 0, 1], [1, 0, 0]]),
        (("0.196", "0.25"), [[0, 0, 1], [1, 0, 0]]),
        (("0.196", "0.25\nmode: scale"), [[0, 1, 1], [1, 0, 0]]),
        (("0.196", "0.65"), [[0, 0, 1], [1, 1, 0]]),
        (("negate: 0", "negate: true"), [[1, 0, 0], [0, 0, 1]]),
        (("negate: 0", "mode: raw"), [[1, 0, 0], [0, 0, 1]]),
        (("m.pgm", "m.png"), [[0, 0, 0], [1, 0, 0]]),
    ],
)
def test_free_by_its_own_thresholds(read, change, free):
    np.testing.assert_array_equal(read(*change).values, np.array(free, bool), strict=True)


def test_the_origin_is_the_outer_corner_of_the_bottom_left_cell(read):
    assert read().geometry.point([(1, 0), (0, 2)]).tolist() == [[10.25, 20.25], [11.25, 20.75]]
    turned = read("20, 0", f"20, {np.pi / 2}").geometry
    np.testing.assert_allclose(turned.point([(1, 0), (0, 2)]), [[9.75, 20.25], [9.25, 21.25]])
    assert turned.unit == "m"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("m.pgm", "/on/the/robot/m.pgm", "is missing: if it lies beside it, write image: m.pgm"),
        ("m.pgm", "m.yaml", "expected a picture"),
        ("5e-1", "0", "resolution: expected a size above 0"),
        ("5e-1", "[1]", "resolution: expected a number, found a list"),
        ("20, 0", "20", "origin: expected 3 numbers"),
        ("free_", "fre_", "free_thresh: expected a number, found nothing"),
        ("0.196", "19.6", "from 0 to 1"),
        ("negate: 0", "negate: 0: 1", "line 4: it is not YAML"),
        (YAML, "- a\n", "expected a ROS map"),
        ("negate: 0", "a: " + "\n" + "- " * 2000, "not YAML"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_maps(read, old, new, message):
    with pytest.raises(InputError, match=f"m.yaml: .*{message}"):
        read(old, new)
