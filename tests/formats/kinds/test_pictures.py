import imagecodecs
import numpy as np
import pytest
from PIL import Image

from gridwave.errors import InputError
from gridwave.formats.grids import open_grid
from gridwave.formats.kind import Hints
from tests.formats.samples import check_lazy, mask_of, noise, png

MASK = noise((6, 9), bool, top=2)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.png"


def two_colours(path, passable, blocked, dtype=np.uint8):
    pixels = np.array([blocked, passable], dtype)[MASK.astype(int)]
    path.write_bytes(imagecodecs.png_encode(pixels))


@pytest.mark.parametrize(
    ("name", "mode"),
    [("a.png", mode) for mode in ("1", "L", "LA", "P", "RGB", "RGBA")]
    + [("a.bmp", mode) for mode in ("1", "L", "P", "RGB")]
    + [("a.gif", "L"), ("a.gif", "P")],
)
def test_white_is_passable_in_any_mode(tmp_path, name, mode):
    Image.fromarray(MASK).convert(mode).save(tmp_path / name)
    np.testing.assert_array_equal(mask_of(tmp_path / name), MASK)
    np.testing.assert_array_equal(mask_of(tmp_path / name, "white"), MASK)
    np.testing.assert_array_equal(mask_of(tmp_path / name, "255"), MASK)
    np.testing.assert_array_equal(mask_of(tmp_path / name, threshold=255), MASK)


@pytest.mark.parametrize("name", ["a.png", "a.bmp", "a.gif"])
@pytest.mark.parametrize("palette", [[255, 255, 255, 0, 0, 0], [255, 255, 0, 0, 0, 255]])
def test_a_palette_gives_colours_and_not_indices(tmp_path, name, palette):
    image = Image.fromarray((~MASK).astype(np.uint8))
    image.putpalette(palette)
    image.save(tmp_path / name)
    np.testing.assert_array_equal(mask_of(tmp_path / name), MASK)


@pytest.mark.parametrize("palette", [[0, 0, 0, 128, 0, 0, 0, 128, 0], [0, 0, 0, 99, 99, 99, 7, 7, 7]])
def test_labels_are_the_indices_of_a_palette(path, palette):
    labels = noise((6, 9), top=3)
    image = Image.fromarray(labels)
    image.putpalette(palette)
    image.save(path)
    check_lazy(open_grid(path, Hints(labels=True)), labels)


def test_a_world_file_is_not_passed_over(tmp_path):
    Image.fromarray(MASK).save(tmp_path / "a.png")
    (tmp_path / "a.pgw").write_text("30\n0\n0\n-30\n500015\n4099985\n")
    with pytest.raises(InputError, match=r"a\.pgw is read only for a GeoTIFF"):
        open_grid(tmp_path / "a.png").refuse_unread_size()


def test_16_bit_grey_is_not_clipped(path):
    levels = noise((6, 9), np.uint16, top=65536)
    Image.fromarray(levels).save(path)
    check_lazy(open_grid(path), levels)


@pytest.mark.parametrize(
    ("passable", "blocked", "dtype"),
    [
        (200, 50, np.uint8),
        (1000, 300, np.uint16),
        ((1, 1, 1), (0, 0, 0), np.uint16),
        ((1, 65535), (0, 65535), np.uint16),
        ((0, 255, 0), (255, 0, 0), np.uint8),
        ((0, 0, 0, 0), (0, 0, 0, 255), np.uint8),
        ((255, 255, 255, 255), (255, 255, 255, 0), np.uint8),
        ((0, 0), (0, 255), np.uint8),
    ],
)
def test_the_lighter_of_two_colours(path, passable, blocked, dtype):
    two_colours(path, passable, blocked, dtype)
    np.testing.assert_array_equal(mask_of(path), MASK)
    np.testing.assert_array_equal(mask_of(path, invert=True), ~MASK)


def test_what_is_hidden_under_transparency_does_not_count(path):
    pixels = noise((*MASK.shape, 4))
    pixels[..., 3] = 0
    pixels[~MASK] = 0, 0, 0, 255
    Image.fromarray(pixels).save(path)
    for mask in (mask_of(path), mask_of(path, "transparent"), mask_of(path, threshold=128)):
        np.testing.assert_array_equal(mask, MASK)


def test_a_transparent_palette_entry(path):
    image = Image.fromarray(MASK.astype(np.uint8))
    image.putpalette([0] * 6)
    image.save(path, transparency=1)
    np.testing.assert_array_equal(mask_of(path), MASK)


@pytest.mark.parametrize(
    ("dtype", "third", "name"),
    [(np.uint8, (255, 128, 0), "#ff8000"), (np.uint16, (1, 2, 3), "#000100020003")],
)
def test_a_third_colour_is_listed_by_a_name_that_works(path, dtype, third, name):
    top = np.iinfo(dtype).max
    path.write_bytes(imagecodecs.png_encode(np.array([[(0, 0, 0), (top,) * 3, third]], dtype)))
    with pytest.raises(InputError, match=f"expected two colours, found black, {name}, white: .*`passable`"):
        mask_of(path)
    assert mask_of(path, name, "white").tolist() == [[False, True, True]]


def test_a_photograph_is_turned_as_viewers_turn_it(tmp_path):
    mask = np.kron(MASK, np.ones((8, 8), bool))
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(mask)).convert("RGB").save(tmp_path / "a.jpg", exif=exif)
    np.testing.assert_array_equal(mask_of(tmp_path / "a.jpg", threshold=128), mask)


def test_interlacing_is_read_without_a_warning(path, caplog, capfd):
    path.write_bytes(png(2, 1, 8, 0, [b"\1", b"\x80"], interlaced=True))
    assert open_grid(path).load().tolist() == [[1, 128]]
    assert not caplog.records
    assert not capfd.readouterr().err


@pytest.mark.parametrize("name", ["a.png", "a.bmp"])
def test_pillows_cap_on_pixels_does_not_apply(tmp_path, monkeypatch, name):
    Image.fromarray(MASK).save(tmp_path / name)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 4)
    np.testing.assert_array_equal(mask_of(tmp_path / name), MASK)


@pytest.mark.parametrize("name", ["a.png", "a.bmp", "a.gif", "a.jpg"])
def test_cut_anywhere(tmp_path, name):
    path = tmp_path / name
    Image.fromarray(noise((16, 16))).save(path)
    data = path.read_bytes()
    for size in range(1, len(data) - 20, 11):
        path.write_bytes(data[:size])
        with pytest.raises(InputError, match="cut short"):
            open_grid(path).load()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (png(2, 3, 8, 0, [b"\1\2"]), "cut short"),
        (png(500_000, 500_000, 8, 0, [b"\1\2"]), "too small to hold 500000 x 500000"),
        (png(1_000_001, 1, 1, 0, [noise(125_001).tobytes()]), "the limit is 1,000,000 a side"),
    ],
    ids=["missing rows", "huge claim", "too wide"],
)
def test_false_or_excessive_headers(path, data, message):
    path.write_bytes(data)
    with pytest.raises(InputError, match=message):
        open_grid(path).load()


@pytest.mark.parametrize("name", ["a.png", "a.gif"])
def test_an_animation_is_not_read_as_its_first_frame(tmp_path, name):
    first, second = (Image.fromarray(noise((6, 9), seed=seed)) for seed in (1, 2))
    first.save(tmp_path / name, save_all=True, append_images=[second])
    with pytest.raises(InputError, match="animation"):
        open_grid(tmp_path / name)
