import numpy as np
import pytest
import tifffile
from PIL import Image

from fsgraph.data import pictures
from fsgraph.data.pictures import open_image
from fsgraph.data.sources import read_source

GREY = np.arange(256).reshape(16, 16) / 255
COLOUR = np.stack([GREY, GREY.T, 1 - GREY], axis=-1)


def assert_looks_like(picture, shares):
    expected = 255 * (shares if shares.ndim == 3 else shares[..., None])
    assert np.abs(np.asarray(picture) - expected).max() <= 1.01


@pytest.mark.parametrize("shares", [GREY, COLOUR], ids=["grey", "colour"])
@pytest.mark.parametrize(
    ("dtype", "black", "white"),
    [
        ("float32", 0, 1),
        ("float32", 0, 255),
        ("float64", -1, 1),
        ("float32", 0, 20),
        ("uint16", 0, 65535),
        ("int16", -1000, 3000),
        ("int32", 0, 255),
        ("uint32", 0, 2**32 - 1),
    ],
)
def test_a_deep_tiff_is_the_picture_that_was_meant(tmp_path, shares, dtype, black, white):
    values = (black + shares * (white - black)).astype(dtype)
    kind = "rgb" if shares.ndim == 3 else "minisblack"
    tifffile.imwrite(tmp_path / "a.tif", values, photometric=kind)
    assert_looks_like(open_image(tmp_path / "a.tif"), shares)


@pytest.mark.parametrize(
    "options",
    [{"compression": "tiff_lzw"}, {"compression": "tiff_adobe_deflate", "tiffinfo": {317: 3}}],
    ids=["LZW", "float predictor"],
)
def test_a_deep_tiff_that_only_pillow_decodes(tmp_path, options):
    values = GREY.astype("float32")
    values[0, 0] = np.nan
    Image.fromarray(values).save(tmp_path / "a.tif", **options)
    assert_looks_like(open_image(tmp_path / "a.tif"), GREY)


def test_opacity_and_inverted_grey_in_a_deep_tiff(tmp_path):
    opaque = np.dstack([65535 * COLOUR, np.full_like(GREY, 65535)]).astype("uint16")
    tifffile.imwrite(tmp_path / "a.tif", opaque, photometric="rgb")
    assert_looks_like(open_image(tmp_path / "a.tif"), COLOUR)
    tifffile.imwrite(tmp_path / "a.tif", (1 - GREY).astype("float32"), photometric="miniswhite")
    assert_looks_like(open_image(tmp_path / "a.tif"), GREY)


@pytest.mark.parametrize("brightest", [200, 1000, 4000, 5000])
@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.pgm"])
def test_a_dark_16_bit_picture_stays_dark(tmp_path, name, brightest):
    Image.fromarray((brightest * GREY).astype("uint16")).save(tmp_path / name)
    assert_looks_like(open_image(tmp_path / name), GREY * brightest / 65535)
    assert_looks_like(open_image(Image.open(tmp_path / name)), GREY * brightest / 65535)


@pytest.mark.parametrize("by_pillow", [False, True])
def test_dark_16_bit_colours_stay_dark(tmp_path, monkeypatch, by_pillow):
    if by_pillow:
        monkeypatch.setattr(pictures, "_deep_tiff", lambda _: None)
    tifffile.imwrite(tmp_path / "a.tif", (4000 * COLOUR).astype("uint16"), photometric="rgb")
    assert_looks_like(open_image(tmp_path / "a.tif"), COLOUR * 4000 / 65535)


def test_dark_floats_stay_dark(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", (GREY / 10).astype("float32"))
    assert_looks_like(open_image(tmp_path / "a.tif"), GREY / 10)


@pytest.mark.parametrize(("highest", "white"), [(4095, 4095), (2000, 65535)])
def test_a_tiff_that_states_its_depth_has_that_white(tmp_path, highest, white):
    values = (2000 * GREY).astype("uint16")
    tifffile.imwrite(tmp_path / "a.tif", values, extratags=[(281, "H", 1, highest, True)])
    assert_looks_like(open_image(tmp_path / "a.tif"), values / white)
    assert_looks_like(open_image(Image.open(tmp_path / "a.tif")), values / white)


def test_a_deep_tiff_is_turned_upright(tmp_path):
    turn_right = (274, "H", 1, 6, True)
    sideways = np.rot90(GREY).astype("float32")
    tifffile.imwrite(tmp_path / "a.tif", sideways, extratags=[turn_right])
    assert_looks_like(open_image(tmp_path / "a.tif"), GREY)


def test_heic_is_read_or_its_decoder_is_named(tmp_path, monkeypatch):
    import pillow_heif

    path = tmp_path / "cat" / "IMG_1.HEIC"
    path.parent.mkdir()
    pillow_heif.from_pillow(Image.new("RGB", (64, 64), "white")).save(path)
    assert read_source(tmp_path).items == [str(path)]
    assert min(open_image(path).getpixel((9, 9))) > 250

    monkeypatch.setattr(pictures, "_reads_heic", lambda: False)
    with pytest.raises(ValueError, match="pip install pillow-heif"):
        open_image(path)
