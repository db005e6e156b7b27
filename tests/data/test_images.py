import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import ExifTags, Image

from fsgraph.basics.clock import OutOfTime, time_limit
from fsgraph.data.images import decode
from fsgraph.data.pictures import open_image, square


@pytest.mark.parametrize(
    ("image", "name", "seen"),
    [
        (Image.new("L", (4, 4), 100), "a.png", (100, 100, 100)),
        (Image.new("RGB", (4, 4), "blue").convert("P"), "a.gif", (0, 0, 255)),
        (Image.new("RGBA", (4, 4), (0, 0, 0, 0)), "a.png", (255, 255, 255)),
        (Image.new("CMYK", (4, 4), (0, 255, 255, 0)), "a.tif", (255, 0, 0)),
        (Image.fromarray(np.full((4, 4), 257 * 100, np.uint16)), "a.png", (100, 100, 100)),
    ],
)
def test_an_image_is_the_picture_that_a_person_sees(tmp_path, image, name, seen):
    image.save(tmp_path / name)
    assert open_image(tmp_path / name).getpixel((0, 0)) == seen


def test_a_sideways_photograph_is_turned_upright(tmp_path):
    turn_right = Image.Exif()
    turn_right[ExifTags.Base.Orientation] = 6
    Image.fromarray(np.array([[10, 20]], np.uint8)).save(tmp_path / "a.png", exif=turn_right)
    assert np.array(open_image(tmp_path / "a.png"))[..., 0].tolist() == [[10], [20]]


def test_a_wide_picture_is_cut_to_its_centre_and_not_squeezed():
    picture = Image.new("RGB", (12, 4), "red")
    picture.paste("blue", (4, 0, 8, 4))
    red, _, blue = square(picture, 4)
    assert (red == 0).all()
    assert (blue == 255).all()


def test_an_image_is_decoded_again_only_when_it_has_changed(tmp_path, monkeypatch):
    path = tmp_path / "a.png"
    Image.new("RGB", (8, 8), "red").save(path)
    decode([path], 4, tmp_path)
    with monkeypatch.context() as patch:
        patch.delattr("fsgraph.data.images.open_image")
        assert decode([path], 4, tmp_path)[0, :, 0, 0].tolist() == [255, 0, 0]

    Image.new("RGB", (8, 8), "blue").save(path)
    assert decode([path], 4, tmp_path)[0, :, 0, 0].tolist() == [0, 0, 255]


def test_a_broken_image_is_named_and_leaves_nothing_in_the_cache(tmp_path, write):
    with pytest.raises(ValueError, match=r"broken\.png cannot be read"):
        decode([write("broken.png", "not a picture")], 4, tmp_path / "cache")
    assert {path.name for path in (tmp_path / "cache").iterdir()} <= {".lock"}


def test_the_count_of_a_lost_draft_is_not_believed_of_the_next(tmp_path, monkeypatch):
    paths = [tmp_path / f"{number}.png" for number in range(3)]
    for path in paths:
        Image.new("L", (4, 4), 9).save(path)
    monkeypatch.setattr("fsgraph.data.images.DECODING_BLOCK", 2)
    with time_limit(0), pytest.raises(OutOfTime):
        decode(paths, 2, tmp_path / "cache")
    next(tmp_path.glob("cache/*.draft")).unlink()

    with monkeypatch.context() as killed, pytest.raises(SystemExit):
        killed.setattr("fsgraph.data.images.squares", lambda *_: sys.exit())
        decode(paths, 2, tmp_path / "cache")
    assert decode(paths, 2, tmp_path / "cache").unique().tolist() == [9]


def test_decoding_that_is_stopped_goes_on_at_its_next_block(tmp_path, monkeypatch):
    paths = [tmp_path / f"{shade}.png" for shade in range(5)]
    for shade, path in enumerate(paths):
        Image.new("L", (4, 4), shade + 1).save(path)
    opened = []
    monkeypatch.setattr("fsgraph.data.images.DECODING_BLOCK", 2)
    monkeypatch.setattr(
        "fsgraph.data.images.open_image", lambda path: opened.append(path) or open_image(path)
    )

    for done in (2, 4):
        with time_limit(0), pytest.raises(OutOfTime, match=f"{done} of 5"):
            decode(paths, 2, tmp_path / "cache")
    assert decode(paths, 2, tmp_path / "cache")[:, 0, 0, 0].tolist() == [1, 2, 3, 4, 5]
    assert sorted(opened) == paths
    assert [path.suffix for path in (tmp_path / "cache").glob("*pixels*")] == [".npy"]


def test_of_several_that_ask_at_once_only_one_decodes(tmp_path, monkeypatch):
    path = tmp_path / "red.png"
    Image.new("RGB", (4, 4), "red").save(path)
    opened = []

    def open_slowly(path):
        opened.append(path)
        time.sleep(0.2)  # for the others to arrive
        return open_image(path)

    monkeypatch.setattr("fsgraph.data.images.open_image", open_slowly)
    with ThreadPoolExecutor(3) as pool:
        arrays = list(pool.map(lambda _: decode([path], 2, tmp_path / "cache"), range(3)))
    assert opened == [path]
    assert [pixels[0, :, 0, 0].tolist() for pixels in arrays] == [[255, 0, 0]] * 3
