import numpy as np
import pytest
import tifffile
from PIL import Image

from gridwave.errors import InputError
from gridwave.formats.grids import open_grid
from tests.formats.samples import check_lazy, mask_of, noise

VOLUME = noise((12, 6, 7))


def save(folder, names, layers=VOLUME):
    for name, layer in zip(names, layers, strict=False):
        if name.endswith(".npy"):
            np.save(folder / name, layer)
        else:
            Image.fromarray(layer).save(folder / name)


@pytest.mark.parametrize("pattern", ["{}.png", "scan2_z{}.tif", "s{:03}.BMP", "층 ({}).npy"])
def test_natural_order_past_hidden_files_and_notes(tmp_path, pattern):
    save(tmp_path, map(pattern.format, range(12)))
    for stray in ("._1.png", ".DS_Store", "Thumbs.db", "scan.log", "notes.txt"):
        (tmp_path / stray).write_text("no slice")
    grid = open_grid(tmp_path)
    check_lazy(grid, VOLUME)
    assert not grid.notes


@pytest.mark.parametrize(
    "names",
    [
        [f"z{z / 4}.npy" for z in range(12)],
        [f"z{z / 2:g}um.npy" for z in range(12)],
        [f"z{z / 2}.ome.npy" for z in range(12)],
        [f"scan1.{z}.npy" for z in range(5, 17)],
        [f"{z:02}_at_{100 - 7.5 * z}.npy" for z in range(12)],
        [f"1.2.840.{z}.npy" for z in range(12)],
    ],
)
def test_names_with_a_point_or_with_several_numbers(tmp_path, names):
    save(tmp_path, names)
    grid = open_grid(tmp_path)
    check_lazy(grid, VOLUME)
    assert not grid.notes


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ([f"z{z}_ch{c}.npy" for z in range(4) for c in range(2)], "z0_ch0.npy to z3_ch1.npy.*combination"),
        (["c0_z0.npy", "c0_z1.npy", "c1_z0.npy"], "combinations of several numbers"),
        (["z0.25.npy", "z0.5.npy", "z1.0.npy"], "z0.25.npy comes first if the numbers are decimals"),
    ],
)
def test_names_that_give_no_one_order(tmp_path, names, message):
    save(tmp_path, names)
    with pytest.raises(InputError, match=message):
        open_grid(tmp_path)


def test_slices_that_carry_the_description_of_their_stack(tmp_path):
    for z, layer in enumerate(VOLUME):
        tifffile.imwrite(
            tmp_path / f"{z}.tif", layer, description="ImageJ=1.5\nimages=12\nslices=12\n", metadata=None
        )
    check_lazy(open_grid(tmp_path), VOLUME)


def test_the_rule_is_that_of_the_whole_volume(tmp_path):
    mask = noise((3, 6, 7), bool, top=2)
    mask[0] = False
    save(tmp_path, ["a.png", "b.png", "c.png"], np.where(mask, 200, 50).astype(np.uint8))
    np.testing.assert_array_equal(mask_of(tmp_path), mask)


def test_a_lost_slice_is_refused(tmp_path):
    save(tmp_path, ["1.png", "2.png", "3.png", "5.png"])
    with pytest.raises(InputError, match=r"from 3\.png to 5\.png, so a slice is missing"):
        open_grid(tmp_path)


def test_uneven_numbers_get_a_note(tmp_path):
    save(tmp_path, ["1.png", "2.png", "10.png"])
    grid = open_grid(tmp_path)
    check_lazy(grid, VOLUME[:3])
    assert "jump from 2.png to 10.png" in grid.notes[0]


@pytest.mark.parametrize(
    ("name", "layer", "message"),
    [
        (
            "3.png",
            VOLUME[0, :5],
            r"3.png: slices must be of one size: it has 5 x 7 cells, but 1.png has 6 x 7",
        ),
        ("3.png", VOLUME[0].astype(np.uint16), "it holds uint16, but 1.png holds uint8"),
        ("preview.png", VOLUME[0], "preview.png and 1.png are not slices of one series"),
        ("2 copy.png", VOLUME[0], "not slices of one series"),
        ("2.tif", VOLUME[0], "not slices of one series"),
        ("0.npy", VOLUME, "a slice must have 2 axes"),
    ],
)
def test_a_slice_that_does_not_belong(tmp_path, name, layer, message):
    save(tmp_path, ["1.png", "2.png"])
    save(tmp_path, [name], [layer])
    with pytest.raises(InputError, match=message):
        open_grid(tmp_path)


def test_an_empty_folder(tmp_path):
    with pytest.raises(InputError, match="holds no slices"):
        open_grid(tmp_path)


@pytest.mark.parametrize("unit", ["um", "pixel"])
def test_a_cell_size_that_slices_declare_is_pointed_out(tmp_path, unit):
    for z in range(2):
        tifffile.imwrite(
            tmp_path / f"{z}.tif", np.ones((2, 2), np.uint8), imagej=True, metadata={"unit": unit}
        )
    assert ("how far apart" in str(open_grid(tmp_path).size_fault)) == (unit == "um")
