"""What a TIFF states for each page and sample, and of its axes, parts and pixel size."""

import numpy as np
import pytest
import tifffile

import gridwave
from gridwave.errors import InputError
from gridwave.formats.grids import open_grid
from gridwave.formats.kinds.tiff import pages
from tests.formats.samples import UPRIGHT, check_lazy, mask_of, noise, save_field

MASK = noise((6, 7), bool, top=2)
VOLUME = noise((3, 6, 7))
WHITE_ONE = np.uint16([[0] + [65535] * 255] * 3)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.tif"


def write_pages(path, *layers):
    with tifffile.TiffWriter(path) as writer:
        for cells, options in layers:
            writer.write(cells, metadata=None, software="other", **options)


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        ((MASK.view("u1"), {"colormap": WHITE_ONE}), ((~MASK).view("u1"), {"colormap": ~WHITE_ONE})),
        ((MASK * np.uint8(255), {}), (MASK.view("u1"), {"colormap": WHITE_ONE})),
        ((MASK, {"photometric": "minisblack"}), (~MASK, {"photometric": "miniswhite"})),
    ],
)
def test_each_page_says_how_it_looks(path, usual, odd):
    write_pages(path, *[usual] * 3, odd, *[usual] * 8)
    np.testing.assert_array_equal(mask_of(path), [MASK] * 12)
    check_lazy(open_grid(path), open_grid(path).load())


def test_grey_pages_stay_as_stored_and_other_differences_are_refused(path):
    write_pages(path, (VOLUME[0], {}), (VOLUME[1], {"photometric": "miniswhite"}))
    check_lazy(grid := open_grid(path), VOLUME[:2])
    assert "0 as white" in grid.notes[0]
    rgba = noise((6, 7, 4))
    write_pages(path, *((rgba, {"photometric": "rgb", "extrasamples": [alpha]}) for alpha in (1, 2)))
    with pytest.raises(InputError, match="page 2 has 8-bit RGB and UNASSALPHA, but page 1 has"):
        open_grid(path)


def test_premultiplied_alpha_is_divided_out(path):
    pixels = np.uint8([[[128, 64, 0, 128], [0, 0, 0, 0], [9, 8, 7, 255]]])
    write_pages(path, (pixels, {"photometric": "rgb", "extrasamples": ["assocalpha"]}))
    assert open_grid(path).load().tolist() == [[(255, 128, 0, 128), (0, 0, 0, 0), (9, 8, 7, 255)]]


@pytest.mark.parametrize(
    ("cells", "options", "shape", "note"),
    [
        (VOLUME, {"planarconfig": "separate", "metadata": {"axes": "SYX"}}, (6, 7), None),
        (VOLUME, {"planarconfig": "separate"}, (3, 6, 7), "read as a volume"),
        (noise((6, 5, 4), top=2), {}, (6, 5, 4), "read as a volume"),
        (noise((6, 5, 4)), {}, (6, 5), "read as a picture"),
        (noise((6, 5, 4), top=2), {"metadata": {"axes": "YXS"}}, (6, 5), None),
        (
            VOLUME,
            {"photometric": None, "ome": True, "metadata": {"axes": "CYX"}},
            (3, 6, 7),
            "channels are taken as depth",
        ),
        (
            VOLUME,
            {"photometric": None, "imagej": True, "metadata": {"axes": "TYX"}},
            (3, 6, 7),
            "times are taken as depth",
        ),
    ],
)
def test_a_guess_at_the_axes_gets_a_note(path, cells, options, shape, note):
    tifffile.imwrite(path, cells, **{"photometric": "rgb", **options})
    grid = open_grid(path)
    assert (grid.shape, [note in text for text in grid.notes]) == (shape, [True] if note else [])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metadata": {"axes": "CYX"}, "software": False}, "3 channels: pick one"),
        ({"metadata": {"axes": "TYX", "finterval": 0.5}}, "3 times: pick one"),
    ],
)
def test_what_imagej_saved_as_channels_or_times_is_no_depth(path, options, message):
    tifffile.imwrite(path, VOLUME, imagej=True, photometric="minisblack", **options)
    with pytest.raises(InputError, match=message):
        open_grid(path)


def test_one_part_of_an_ome_image_is_refused_and_their_folder_is_read(tmp_path):
    planes = "".join(
        f'<TiffData FirstZ="{z}" PlaneCount="1"><UUID FileName="{z}.tif">u{z}</UUID></TiffData>'
        for z in range(3)
    )
    sizes = 'SizeX="7" SizeY="6" SizeZ="3" SizeC="1" SizeT="1" DimensionOrder="XYZCT" Type="uint8"'
    for z, layer in enumerate(VOLUME):
        xml = f'<?xml version="1.0"?><OME UUID="u{z}"><Image><Pixels {sizes}>{planes}</Pixels></Image></OME>'
        tifffile.imwrite(tmp_path / f"{z}.tif", layer, description=xml, metadata=None)
    with pytest.raises(InputError, match="one part of 3"):
        open_grid(tmp_path / "1.tif")
    check_lazy(open_grid(tmp_path), VOLUME)


def test_no_data_without_a_place_also_in_slices(tmp_path):
    for z, layer in enumerate(VOLUME % 3):
        tifffile.imwrite(tmp_path / f"{z}.tif", layer, extratags=[(42113, "s", 0, "0")] * (z > 0))
    expected = np.ma.masked_equal(VOLUME % 3, 0)
    expected.mask[0] = False
    assert gridwave.read(tmp_path).values.tolist() == expected.tolist()


@pytest.mark.parametrize("options", [{"tile": (16, 16)}, {"rowsperstrip": 3}])
def test_a_page_too_large_to_decode_whole(path, monkeypatch, options):
    monkeypatch.setattr(pages, "_PAGE_BYTES", 10)
    tifffile.imwrite(path, cells := noise((2, 37, 41)), compression="zlib", **options)
    check_lazy(open_grid(path), cells)


IMAGEJ = {"imagej": True, "resolution": (4, 2)}
OME_XY = {"PhysicalSizeX": 0.25, "PhysicalSizeY": 0.5}


@pytest.mark.parametrize(
    ("options", "stated", "expected"),
    [
        (IMAGEJ, {"spacing": 2, "unit": "\\u00B5m"}, ((2, 0.5, 0.25), "um")),
        (IMAGEJ, {"spacing": 2000, "unit": "micron", "zunit": "nm"}, ((2, 0.5, 0.25), "um")),
        ({"imagej": True}, {}, None),
        ({"resolution": (300, 300), "resolutionunit": "inch"}, {}, None),
        (
            {"ome": True},
            {**OME_XY, "PhysicalSizeZ": 0.002, "PhysicalSizeZUnit": "mm"},
            ((2, 0.5, 0.25), "um"),
        ),
        ({"ome": True}, OME_XY, None),
    ],
)
def test_the_size_of_a_pixel(path, options, stated, expected):
    tifffile.imwrite(path, VOLUME, photometric="minisblack", metadata={"axes": "ZYX", **stated}, **options)
    geometry = open_grid(path).geometry
    assert (geometry and (tuple(np.round(geometry.spacing, 9)), geometry.unit)) == expected
    assert bool(open_grid(path).size_fault) == (stated is OME_XY)


def test_a_field_states_its_size_as_imagej_and_ome_do(tmp_path):
    save_field(tmp_path / "a.tif", VOLUME, UPRIGHT)
    with tifffile.TiffFile(tmp_path / "a.tif") as file:
        stated = [file.imagej_metadata[key] for key in ("unit", "spacing", "xorigin", "zorigin")]
        assert (stated, file.pages[0].resolution) == (["micron", 2, -4, -2], (4, 2))
    save_field(tmp_path / "a.ome.tif", VOLUME, UPRIGHT)
    with tifffile.TiffFile(tmp_path / "a.ome.tif") as file:
        pixels = tifffile.xml2dict(file.ome_metadata)["OME"]["Image"]["Pixels"]
    assert [pixels[f"PhysicalSize{key}"] for key in ("X", "Y", "Z", "ZUnit")] == [0.25, 0.5, 2, "\u00b5m"]
