import struct

import numpy as np
import pytest
import tifffile
from PIL import Image

from gridwave.errors import InputError
from gridwave.formats import memory
from gridwave.formats.grids import open_grid
from gridwave.formats.kind import Hints
from gridwave.formats.passable import PassableGrid, Rule
from tests.formats.samples import check_lazy, mask_of, noise

VOLUME = noise((5, 37, 41), np.uint16, top=60000)
MASK = noise((6, 7), bool, top=2)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.tif"


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"byteorder": ">"},
        {"bigtiff": True},
        {"metadata": None},
        {"truncate": True},
        {"imagej": True},
        {"imagej": True, "metadata": {"axes": "ZYX"}, "compression": "zlib"},
        {"imagej": True, "metadata": {"axes": "TYX"}, "truncate": True},
        {"ome": True, "compression": "lzw"},
        {"compression": "lzw", "rowsperstrip": 5, "predictor": True, "byteorder": ">"},
        {"compression": "packbits", "metadata": None},
        {"compression": "zstd", "tile": (16, 32)},
        {"tile": (16, 16)},
        {"volumetric": True, "tile": (2, 16, 16), "compression": "zlib"},
        {"volumetric": True, "rowsperstrip": 8, "compression": "zlib"},
    ],
    ids=str,
)
def test_stacks(path, options):
    tifffile.imwrite(path, VOLUME, **options)
    check_lazy(open_grid(path), VOLUME)


@pytest.mark.parametrize("compression", [None, "zlib"])
@pytest.mark.parametrize(
    "shape", [(6, 7), (1, 6, 7), (6, 1, 7), (6, 7, 1), (1, 1), (2, 5, 6, 7), (3, 6, 7), (4, 6, 7)]
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_an_array_comes_back_in_the_shape_it_was_saved_in(path, shape, compression):
    tifffile.imwrite(path, noise(shape), compression=compression)
    check_lazy(open_grid(path), noise(shape))


@pytest.mark.parametrize("dtype", [bool, np.int8, np.float32])
def test_types(path, dtype):
    tifffile.imwrite(path, noise((5, 6, 11), dtype, top=2))
    check_lazy(open_grid(path), noise((5, 6, 11), dtype, top=2))


def test_pages_written_one_by_one_with_a_thumbnail(path):
    with tifffile.TiffWriter(path) as writer:
        for layer in VOLUME:
            writer.write(layer)
        writer.write(VOLUME[0, ::4, ::4], subfiletype=1)
    check_lazy(open_grid(path), VOLUME)


def test_pillow_stack(path):
    first, *rest = map(Image.fromarray, VOLUME)
    first.save(path, save_all=True, append_images=rest, compression="tiff_lzw")
    check_lazy(open_grid(path), VOLUME)


def test_missing_tiles_are_empty(path):
    tile = np.ones((16, 16), np.uint8)
    tifffile.imwrite(path, iter([tile, None]), shape=(16, 32), dtype="u1", tile=(16, 16))
    check_lazy(open_grid(path), np.hstack([tile, 0 * tile]))


@pytest.mark.parametrize("metadata", [None, {}])
def test_pages_of_unequal_size(path, metadata):
    with tifffile.TiffWriter(path) as writer:
        for rows in (6, 6, 5):
            writer.write(noise((rows, 7)), metadata=metadata)
    with pytest.raises(InputError, match="page 3 has 5 x 7 pixels of uint8, but page 1 has 6 x 7"):
        open_grid(path)


@pytest.mark.parametrize("options", [{"imagej": True}, {"ome": True, "compression": "zlib"}])
def test_a_time_and_a_channel_are_picked(path, options):
    stack = noise((2, 4, 3, 6, 7))
    tifffile.imwrite(path, stack, metadata={"axes": "TZCYX"}, **options)
    check_lazy(open_grid(path, Hints(time=1, channel=2)), stack[1, :, 2])
    for hints, message in [
        (Hints(), "2 times: pick one with `time`"),
        (Hints(time=0), "3 channels: pick one with `channel`"),
        (Hints(time=2, channel=0), "`time` must be from 0 to 1"),
    ]:
        with pytest.raises(InputError, match=message):
            open_grid(path, hints)


def test_bands_are_channels_and_not_an_axis(path):
    bands = noise((6, 7, 5))
    tifffile.imwrite(path, bands, photometric="minisblack", planarconfig="contig", metadata=None)
    with pytest.raises(InputError, match="5 channels"):
        open_grid(path)
    check_lazy(open_grid(path, Hints(channel=3)), bands[..., 3])


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA"])
@pytest.mark.parametrize("compression", [None, "tiff_lzw"])
def test_white_is_passable_in_any_mode(path, mode, compression):
    Image.fromarray(MASK).convert(mode).save(path, compression=compression)
    np.testing.assert_array_equal(mask_of(path), MASK)


@pytest.mark.parametrize("compression", [None, "group4"])
def test_white_is_passable_where_a_scanner_stores_ink_as_1(path, compression):
    if compression and tifffile.COMPRESSION.CCITT_T6 not in tifffile.TIFF.DECOMPRESSORS:
        pytest.skip("this tifffile or imagecodecs does not decode fax compression")
    Image.fromarray(MASK).save(path, compression=compression, tiffinfo={262: 0})
    np.testing.assert_array_equal(tifffile.imread(path), ~MASK)
    check_lazy(open_grid(path), MASK * np.uint8(255))
    np.testing.assert_array_equal(mask_of(path), MASK)
    np.testing.assert_array_equal(mask_of(path, "black"), ~MASK)


@pytest.mark.parametrize("metadata", [{}, None])
def test_booleans_that_tifffile_saved_stay_booleans(path, metadata):
    tifffile.imwrite(path, MASK, metadata=metadata)
    check_lazy(open_grid(path), MASK)


@pytest.mark.parametrize(
    ("tag", "note"),
    [
        ((274, "H", 1, 4), "may turn or mirror"),
        ((274, "H", 1, 1), None),
    ],
)
def test_tags_that_are_not_applied_get_a_note(path, tag, note):
    tifffile.imwrite(path, VOLUME[0], extratags=[tag])
    assert [note in text for text in open_grid(path).notes] == ([True] if note else [])


def test_colour_planes_and_colour_stacks(path):
    tifffile.imwrite(
        path, np.stack([MASK * np.uint8(200)] * 3), photometric="rgb", planarconfig="separate", metadata=None
    )
    np.testing.assert_array_equal(mask_of(path), MASK)
    volume = noise((5, 6, 7), bool, top=2)
    tifffile.imwrite(path, volume[..., None] * np.uint8([9, 200, 30]), imagej=True, metadata={"axes": "ZYXS"})
    check_lazy(PassableGrid(open_grid(path), Rule()), volume)


def test_a_palette_gives_colours_but_an_imagej_lookup_table_does_not(path):
    palette = np.zeros((3, 256), np.uint16)
    palette[:, 0] = 65535
    tifffile.imwrite(path, MASK.astype(np.uint8), colormap=palette)
    np.testing.assert_array_equal(mask_of(path), ~MASK)
    np.testing.assert_array_equal(open_grid(path, Hints(labels=True)).load(), MASK)
    tifffile.imwrite(path, MASK.astype(np.uint8), colormap=palette, imagej=True)
    np.testing.assert_array_equal(mask_of(path), MASK)


def test_inverted_grey_is_read_as_stored_and_says_so(path):
    tifffile.imwrite(path, MASK * np.uint8(255), photometric="miniswhite")
    np.testing.assert_array_equal(mask_of(path), MASK)
    assert "0 as white" in open_grid(path).notes[0]


def _with_pillow(path, volume):
    first, *rest = map(Image.fromarray, volume)
    first.save(path, save_all=True, append_images=rest, compression="tiff_lzw")


@pytest.mark.parametrize(
    "write",
    [
        lambda path, volume: tifffile.imwrite(path, volume, imagej=True),
        lambda path, volume: tifffile.imwrite(path, volume, compression="zlib"),
        lambda path, volume: tifffile.imwrite(path, volume, metadata=None),
        lambda path, volume: tifffile.imwrite(path, volume, ome=True),
        _with_pillow,
    ],
)
def test_a_cut_stack_is_never_read_as_a_smaller_one(path, caplog, write):
    volume = noise((5, 6, 7))
    write(path, volume)
    data, refused = path.read_bytes(), 0
    for size in range(1, len(data), 13):
        path.write_bytes(data[:size])
        try:
            np.testing.assert_array_equal(open_grid(path).load(), volume)  # it lost nothing that matters
        except InputError as error:
            assert "cut short" in str(error)
            refused += 1
    assert refused > 20
    assert not caplog.records


@pytest.mark.parametrize(
    "description",
    [
        "ImageJ=1.11a\nimages=2000000000\nslices=2000000000\n",
        '{"shape": [2000000000, 6, 7]}',
        '<?xml version="1.0"?><OME><Image><Pixels DimensionOrder="XYZCT" Type="uint8" SizeX="7" SizeY="6" '
        'SizeZ="2000000000" SizeC="1" SizeT="1"><TiffData/></Pixels></Image></OME>',
    ],
)
@pytest.mark.parametrize("compression", [None, "zlib"])
def test_metadata_that_claim_a_huge_stack(path, description, compression):
    tifffile.imwrite(path, noise((6, 7)), description=description, metadata=None, compression=compression)
    with pytest.raises(InputError, match="cut short"):
        open_grid(path)


@pytest.mark.parametrize("tags", [("ImageLength",), ("ImageLength", "ImageWidth", "RowsPerStrip")])
@pytest.mark.parametrize("compression", [None, "zlib"])
def test_tags_that_claim_a_huge_page(path, monkeypatch, tags, compression):
    monkeypatch.setattr(memory, "free_memory", lambda: 10**18)
    tifffile.imwrite(path, noise((6, 7)), metadata=None, compression=compression)
    with tifffile.TiffFile(path, mode="r+") as file:
        for tag in tags:
            file.pages[0].tags[tag].overwrite(1_000_000)
    with pytest.raises(InputError, match="cut short"):
        open_grid(path)


@pytest.mark.parametrize("options", [{}, {"bigtiff": True, "byteorder": ">"}])
@pytest.mark.parametrize("pages", [1, 120])
def test_pages_that_form_a_loop(path, pages, options):
    tifffile.imwrite(path, np.ones((pages, 2, 2), np.uint8), metadata=None, **options)
    with tifffile.TiffFile(path, mode="r+") as file:
        file.filehandle.seek(file.pages.next_page_offset)
        file.filehandle.write(struct.pack(file.tiff.offsetformat, file.pages[0].offset))
    with pytest.raises(InputError, match="its pages form a loop"):
        open_grid(path)
