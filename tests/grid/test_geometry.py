import pickle

import numpy as np
import pytest
import rasterio.transform

from gridwave import Geometry

TURNED = rasterio.Affine(24, 6, 500_000, 18, -8, 4_000_000)
UPRIGHT = rasterio.Affine(30, 0, 500_000, 0, -30, 4_000_000)


def geometry_of(corners):
    a, b, c, d, e, f = corners[:6]
    return Geometry([[b, a, c + (a + b) / 2], [e, d, f + (d + e) / 2], [0, 0, 1]], "EPSG:32633", "m")


def test_points_and_cells_agree_with_rasterio():
    geometry, rng = geometry_of(TURNED), np.random.default_rng(0)
    cells, points = rng.integers(-9, 99, (50, 2)), rng.uniform(-999, 999, (50, 2)) + (500_000, 4_000_000)  # noqa: RUF005
    np.testing.assert_allclose(geometry.point(cells).T, rasterio.transform.xy(TURNED, *cells.T), 1e-14)
    np.testing.assert_array_equal(geometry.cell(points).T, rasterio.transform.rowcol(TURNED, *points.T))
    assert geometry.spacing == pytest.approx((10, 30))


def test_one_point_or_many():
    geometry = geometry_of(UPRIGHT)
    assert geometry.cell((500_030, 4_000_000)).tolist() == [0, 1]  # on two borders
    cells = np.arange(12).reshape(2, 3, 2)
    np.testing.assert_array_equal(geometry.cell(geometry.point(cells)), cells)
    assert geometry.cell(np.empty((0, 2))).shape == (0, 2)


def test_it_is_a_value():
    affine = np.eye(3)
    geometry = Geometry(affine, unit="mm")
    affine[0, 0] = 2
    assert {geometry} == {pickle.loads(pickle.dumps(geometry))} == {Geometry(np.eye(3), unit="mm")}
    assert geometry != Geometry(np.eye(3))
    with pytest.raises(ValueError, match="read-only"):
        geometry.affine[0, 0] = 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Geometry(np.eye(2, 3)), "square"),
        (lambda: Geometry(np.ones((3, 3))), "last row"),
        (lambda: Geometry([[1, 1, 0], [1, 1, 0], [0, 0, 1]]), "a size in every direction"),
        (lambda: Geometry([[np.nan, 0], [0, 1]]), "finite"),
        (lambda: Geometry(np.eye(3)).cell((1, 2, 3)), "2 coordinates"),
        (lambda: Geometry(np.eye(3)).cell((1, np.inf)), "finite"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()
