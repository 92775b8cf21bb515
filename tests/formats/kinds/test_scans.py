import bz2
import gzip
import struct

import nibabel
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


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("compress", [False, True])
def test_a_time_or_a_channel_is_picked(tmp_path, name, compress):
    cells = noise((2, 3, 4, 5))
    save(tmp_path / name, cells, compress, isVector=False)
    with pytest.raises(InputError, match="2 times"):
        open_grid(tmp_path / name)
    check_lazy(open_grid(tmp_path / name, Hints(time=1)), cells[1])
    save(tmp_path / name, cells[0], compress, isVector=True)
    check_lazy(open_grid(tmp_path / name, Hints(channel=4)), cells[0, ..., 4])
    save(tmp_path / name, cells, compress, isVector=True)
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


def test_a_signalling_nan_and_the_least_float_are_scaled_without_a_warning(tmp_path):
    save(tmp_path / "a.nii", np.ones((1, 3), np.float32))
    data = bytearray((tmp_path / "a.nii").read_bytes())
    data[112:120], data[-8:] = struct.pack("<2f", 2, 0), struct.pack("<2I", 0xFF800001, 0xFF7FFFFF)
    (tmp_path / "a.nii").write_bytes(data)
    np.testing.assert_array_equal(gridwave.read(tmp_path / "a.nii").values, [[2, np.nan, -np.inf]])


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
        (2 * np.eye(3, 4), (0, 2), (-2, -2, 2), None),
        (SHIFTED, (1, 4), (-1, -1, 1), "not by its sform"),
        (np.zeros((3, 4)), (1, 1), (-1, -1, 1), "gives its cells no size"),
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


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("dtype", ["?", "i1", "u2", ">i4", "u8", "f2", "f8"])
def test_itk_reads_every_type_that_is_written(tmp_path, capfd, name, dtype):
    cells, plane = noise((3, 4), dtype, 100), gridwave.Geometry([[-0.8, 1.2, 5], [0.6, 1.6, 7], [0, 0, 1]])
    gridwave.write(tmp_path / name, cells, plane)
    image, found = SimpleITK.ReadImage(str(tmp_path / name)), gridwave.read(tmp_path / name)
    assert SimpleITK.GetArrayFromImage(image).tolist() == found.values.tolist() == cells.tolist()
    points = image.TransformIndexToPhysicalPoint((3, 2)), found.geometry.point((2, 3))
    np.testing.assert_allclose(points, [plane.point((2, 3))] * 2, 1e-6)
    assert (found.geometry.unit, capfd.readouterr().err) == (None, "")


@pytest.mark.parametrize("name", ["a.nii.gz", "a.nrrd", "a.mha"])
def test_no_damage_to_a_compressed_stream_gives_other_cells(tmp_path, capfd, name):
    save(tmp_path / name, compress=True)
    data, refused = (tmp_path / name).read_bytes(), 0
    for at in range(len(data) - 1, 600, -97):
        (tmp_path / name).write_bytes(data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :])
        try:
            np.testing.assert_array_equal(gridwave.read(tmp_path / name).values, VOLUME)
        except InputError as error:
            refused += "damaged" in str(error)
    assert (refused > 10, capfd.readouterr().err) == (True, "")


@pytest.mark.parametrize("kind", [nibabel.Nifti1Image, nibabel.Nifti2Image])
def test_a_scaled_mask_with_a_slight_shear(tmp_path, capfd, kind):
    mask, affine = noise((3, 4, 5), float, 2), np.diag([1.5, 1.5, 1.5, 1])
    affine[1, 2] = 0.0015
    kind(mask.T, affine, dtype=np.int16).to_filename(tmp_path / "a.nii")
    values, geometry = gridwave.read(tmp_path / "a.nii")
    np.testing.assert_array_equal(values, mask)
    route = gridwave.Map(np.ones(mask.shape, bool), geometry=geometry).route((0, 0, 0), (2, 0, 0))
    assert (route.length, capfd.readouterr().err) == (pytest.approx(3), "")


def test_a_gzip_file_of_several_members(tmp_path):
    save(tmp_path / "a.nii")
    data = (tmp_path / "a.nii").read_bytes()
    (tmp_path / "b.nii.gz").write_bytes(gzip.compress(data[:999]) + gzip.compress(data[999:]))
    check_lazy(open_grid(tmp_path / "b.nii.gz"), VOLUME)


NRRD = "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 2 2\n"
META = "NDims = 2\nDimSize = 2 2\nElementType = MET_UCHAR\n"


@pytest.mark.parametrize(
    ("name", "header", "data"),
    [
        ("a.nrrd", NRRD + "encoding: hex\n\n", b"0102\n0304"),
        ("a.nrrd", NRRD + "encoding: bz2\nbyte skip: 1\n\n", bz2.compress(b"\0\1\2\3\4")),
        ("a.nrrd", NRRD + "encoding: raw\nline skip: 1\nsizes:=a\n\n", b"title\n\1\2\3\4"),
        ("a.nrrd", NRRD + "encoding: raw\nbyte skip: -1\n\n", b"title\1\2\3\4"),
        ("a.nhdr", NRRD + "encoding: raw\ndata file: LIST\n01.raw\n02.raw\n", b""),
        ("a.nhdr", NRRD + "encoding: raw\ndata file: %02d.raw 1 2 1\n", b""),
        ("a.mha", META + "BinaryData = False\nElementDataFile = LOCAL\n", b"1 2\n3 4\n"),
        ("a.mha", META + "HeaderSize = -1\nElementDataFile = LOCAL\n", b"title\1\2\3\4"),
        ("a.mhd", META + "ElementDataFile = LIST\n01.raw\n02.raw\n", b""),
        ("a.mhd", META + "ElementDataFile = %02d.raw 1 2 1\n", b""),
    ],
)
def test_each_way_to_store_the_cells(tmp_path, name, header, data):
    (tmp_path / "01.raw").write_bytes(b"\1\2")
    (tmp_path / "02.raw").write_bytes(b"\3\4")
    (tmp_path / name).write_bytes(header.encode() + data)
    check_lazy(open_grid(tmp_path / name), np.uint8([[1, 2], [3, 4]]))


@pytest.mark.parametrize(
    ("lines", "point", "unit"),
    [
        (META + "ElementSpacing = 0.123456789 2\nDistanceUnits = um\n", (0.123456789, 2), "um"),
        (META + "ElementSize = 3 2\nPosition = 1 1\ngridwave_unit = nm\n", (4, 3), "nm"),
        (NRRD + 'spacings: 3 2\nunits: "\u00b5m" "\u00b5m"\naxis mins: 0 10\n', (4.5, 13), "um"),
        (NRRD + "space: RAS\nspace directions: (3,0,0) (0,2,0)\nspace origin: (1,1,9)\n", (-4, -3), "mm"),
        (NRRD + "space: LPS\nspace directions: (3,0,0) (0,0,2)\nspace origin: (1,1,9)\n", (4, 1, 11), "mm"),
    ],
)
def test_where_the_last_cell_of_a_slice_lies(tmp_path, lines, point, unit):
    name, end = ("a.mha", "ElementDataFile = LOCAL") if META in lines else ("a.nrrd", "encoding: raw\n")
    (tmp_path / name).write_bytes(f"{lines}{end}\n\1\2\3\4".encode())
    grid = open_grid(tmp_path / name)
    check_lazy(grid, np.uint8([1, 2, 3, 4]).reshape((1, 2, 2)[-len(point) :]))
    assert (tuple(grid.geometry.point(np.subtract(grid.shape, 1))), grid.geometry.unit) == (point, unit)


@pytest.mark.parametrize(
    ("lines", "axis"),
    [
        ("space: LPS\nkinds: space space space time\nspace directions: (1,0,0) (0,2,0) (0,0,3) none", 0),
        ("space: LPS\nkinds: time space space space\nspace directions: none (1,0,0) (0,2,0) (0,0,3)", 3),
        ("space: LPST\nspace directions: (1,0,0,0) (0,2,0,0) (0,0,3,0) (0,0,0,9)", 0),
        ("kinds: space space space time\nspacings: 1 2 3 9", 0),
    ],
)
def test_nrrd_with_an_axis_of_time(tmp_path, lines, axis):
    cells = noise((2, 2, 2, 2))
    header = f"NRRD0004\ntype: uchar\ndimension: 4\nsizes: 2 2 2 2\n{lines}\nencoding: raw\n\n"
    (tmp_path / "a.nrrd").write_bytes(header.encode() + cells.tobytes())
    values, geometry = gridwave.read(tmp_path / "a.nrrd", time=1)
    assert (values.tolist(), geometry.spacing) == (cells.take(1, axis).tolist(), (3, 2, 1))
