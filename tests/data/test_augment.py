import pytest
import torch

from fsgraph.basics.runtime import seeded
from fsgraph.data.augment import augment

# Four hundred copies of a picture that grows lighter from left to right.
RAMPS = torch.linspace(60, 140, 16).byte().expand(400, 3, 16, 16)


def augmented(pixels, style):
    with seeded(0):
        return augment(pixels, 8, style)


@pytest.mark.parametrize(("style", "expected"), [("photo", 0.5), ("character", 0.0)])
def test_half_of_the_photos_are_flipped_and_no_character(style, expected):
    images = augmented(RAMPS, style)
    is_flipped = images[:, 0, 0, 0] > images[:, 0, 0, -1]
    assert is_flipped.float().mean() == pytest.approx(expected, rel=0.15)


def test_brightness_changes_by_up_to_forty_percent():
    grey = torch.full((400, 3, 4, 4), 100, dtype=torch.uint8)
    levels = 255 * augmented(grey, "photo")
    assert 59.9 < levels.min() < 62
    assert 138 < levels.max() < 140.1


@pytest.mark.parametrize("style", ["photo", "character"])
def test_the_result_lies_between_zero_and_one(style):
    with seeded(1):
        pixels = 255 * torch.randint(2, (50, 3, 8, 8), dtype=torch.uint8)
    images = augmented(pixels, style)
    assert images.shape == (50, 3, 8, 8)
    assert images.min() >= 0
    assert 0.9 < images.max() <= 1 + 1e-6
