import struct

import numpy as np
import pytest
import SimpleITK

import gridwave
from gridwave.errors import InputError
from gridwave.formats.grids import open_grid
from gridwave.formats.kind import Hints
from tests.formats.samples import OBLIQUE, UPRIGHT, check_lazy, noise, save_field

VOLUME = noise((5, 16, 17), np.float32)
NAMES = ["a.nii", "a.nii.gz", "a.nrrd", "a.nhdr", "a.mha", "a.mhd"]


def save(path, cells=VOLUME, compress=False, **options):
    image = SimpleITK.GetImageFromArray(cells, **options)
    if image.GetDimension() == 3:
        image.SetSpacing((0.5, 0.75, 2))
        image.SetOrigin((10, -20, 30))
        image.SetDirection((0.6, -0.8, 0, 0, 0, 1, 0.8, 0.6, 0))
    SimpleITK.WriteImage(image, str(path), compress)
    return image


@pytest.mark.parametrize("name", NAMES)
def test_cells_lie_where_itk_puts_them_in_both_directions(tmp_path, name):
    image = save(tmp_path / name)
    grid = open_grid(tmp_path / name)
    check_lazy(grid, VOLUME)
    assert (grid.geometry.unit, set(grid.files)) == ("mm", set(tmp_path.iterdir()))
    np.testing.assert_allclose(
        grid.geometry.point((1, 2, 3)), image.TransformIndexToPhysicalPoint((3, 2, 1)), 1e-6
    )
    save_field(tmp_path / name, VOLUME.astype(np.int32), OBLIQUE)
    image = SimpleITK.ReadImage(str(tmp_path / name))
    np.testing.assert_array_equal(SimpleITK.GetArrayFromImage(image), VOLUME.astype(np.int32), strict=True)
    np.testing.assert_allclose(image.TransformIndexToPhysicalPoint((3, 2, 1)), OBLIQUE.point((1, 2, 3)), 1e-6)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("compress", [False, True])
@pytest.mark.parametrize("lost", [40, 900])
def test_a_file_that_is_cut_short(tmp_path, capfd, name, compress, lost):
    save(tmp_path / name, compress=compress)
    largest = max(tmp_path.iterdir(), key=lambda file: file.stat().st_size)
    largest.write_bytes(largest.read_bytes()[:-lost])
    with pytest.raises(InputError, match="cut short"):
        open_grid(tmp_path / name).load()
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("name", ["a.nii", "a.nii.gz", "a.nrrd"])
def test_nan_and_infinity_do_not_become_free_ground(tmp_path, name):
    save(tmp_path / name, cells := np.float32([[np.nan, np.inf, 1], [2, 3, 4]]))
    np.testing.assert_array_equal(gridwave.read(tmp_path / name).values, cells)


@pytest.mark.parametrize("name", ["a.nii", "a.nii.gz"])
def test_a_time_or_a_channel_is_picked(tmp_path, name):
    cells = noise((2, 3, 4, 5))
    save(tmp_path / name, cells, isVector=False)
    with pytest.raises(InputError, match="2 times"):
        open_grid(tmp_path / name)
    check_lazy(open_grid(tmp_path / name, Hints(time=1)), cells[1])
    save(tmp_path / name, cells, isVector=True)
    check_lazy(open_grid(tmp_path / name, Hints(channel=4)), cells[..., 4])


@pytest.mark.parametrize(
    ("lines", "size"),
    [
        ("", None),
        ("spacings: 0.5 2\n", ((2, 0.5), "mm")),
        (
            'space dimension: 2\nspace directions: (0.5,0) (0,2)\nspace units: "microns" "microns"\n',
            ((2, 0.5), "um"),
        ),
        ('spacings: 0.5 2\nunits: "mm" "cm"\n', ((20, 0.5), "mm")),
        ('space dimension: 2\nspace directions: (0,0.5) (2,0)\nspace units: "mm" "cm"\n', ((2, 5), "mm")),
    ],
)
def test_a_size_and_a_unit_only_where_they_are_declared(tmp_path, lines, size):
    (tmp_path / "a.nrrd").write_text(
        f"NRRD0004\ntype: int\ndimension: 2\nsizes: 2 1\n{lines}encoding: ascii\n\n7 8\n"
    )
    values, geometry = gridwave.read(tmp_path / "a.nrrd")
    assert (values.tolist(), geometry and (geometry.spacing, geometry.unit)) == ([[7, 8]], size)


def test_nifti_is_scaled_and_not_taken_from_a_namesake(tmp_path):
    save(tmp_path / "a.nii", cells := noise((4, 5), np.int16))
    data = bytearray((tmp_path / "a.nii").read_bytes())
    data[112:120] = np.float32([0.5, -3]).tobytes()  # scl_slope and scl_inter
    (tmp_path / "a.nii").write_bytes(data)
    save(tmp_path / "a.nii.gz", cells + 1)
    check_lazy(open_grid(tmp_path / "a.nii"), np.float32(cells / 2 - 3))
    check_lazy(open_grid(tmp_path / "a.nii.gz"), cells + 1)


def test_in_itk_a_cell_that_is_not_reached_does_not_look_like_a_source(tmp_path):
    (note,) = save_field(tmp_path / "a.nii.gz", np.array([[0, np.inf]]), nodata=np.inf)
    assert SimpleITK.GetArrayFromImage(SimpleITK.ReadImage(str(tmp_path / "a.nii.gz"))).tolist() == [[0, -1]]
    assert "hold -1" in note


def test_nifti_is_written_in_millimetres(tmp_path):
    gridwave.write(tmp_path / "a.nii", VOLUME, UPRIGHT)
    np.testing.assert_allclose(
        SimpleITK.ReadImage(str(tmp_path / "a.nii")).GetSpacing(), (25e-5, 5e-4, 2e-3), 1e-6
    )


def with_sform(path, sform, qform_code, sform_code, units=2):
    """Its qform and pixdim say cells of 1, from the origin."""
    SimpleITK.WriteImage(SimpleITK.GetImageFromArray(VOLUME), str(path))
    data = bytearray(path.read_bytes())
    struct.pack_into("=2h18f", data, 252, qform_code, sform_code, *[0] * 6, *np.ravel(sform))
    data[123] = units
    path.write_bytes(data)
    return path


SHEARED = [[1, 0, 0, 0], [0, 1, 0.5, 0], [0, 0, 1, 0]]
SHIFTED = [[1, 0, 0, 10], [0, 1, 0, 20], [0, 0, 1, 30]]


@pytest.mark.parametrize(
    ("sform", "codes", "point", "note"),
    [
        (SHEARED, (1, 1), (-1, -1.5, 1), "is placed by its sform"),
        (2 * np.eye(3, 4), (0, 2), (-2, -2, 2), "is placed by its sform"),
        (SHIFTED, (1, 4), (-1, -1, 1), "not by its sform"),
        (np.zeros((3, 4)), (1, 1), (-1, -1, 1), "does not fit"),
        (SHIFTED, (1, 0), (-1, -1, 1), None),
        (SHIFTED, (0, 2), (-11, -21, 31), None),
        (SHIFTED, (0, 2, 3), (-0.011, -0.021, 0.031), None),
    ],
)
def test_an_sform_is_used_or_it_is_said(tmp_path, capfd, sform, codes, point, note):
    grid = open_grid(with_sform(tmp_path / "a.nii", sform, *codes))
    np.testing.assert_allclose(grid.geometry.point((1, 1, 1)), point, 1e-6)
    assert [note in said for said in grid.notes] == [True] * bool(note)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("qform_code", [0, 1])
@pytest.mark.filterwarnings("ignore:.*sform")
def test_a_shear_is_named(tmp_path, qform_code):
    path = with_sform(tmp_path / "a.nii", SHEARED, qform_code, 1)
    with pytest.raises(InputError, match="is sheared"):
        gridwave.Map(VOLUME > 0, geometry=gridwave.read(path).geometry)


@pytest.mark.parametrize("shape", [(4, 5), (1, 4, 5), (2, 3, 4, 5)])
def test_the_sform_that_itk_writes_needs_no_note(tmp_path, shape):
    save(tmp_path / "a.nii", noise(shape), isVector=False)
    assert not open_grid(tmp_path / "a.nii", Hints(time=0)).notes
