from collections import Counter

from fsgraph.data.toy_images import digit_images, toy_images


def test_toy_images_have_the_parts_and_roles_that_were_asked_for():
    images = toy_images(classes=(3, 2, 1), per_class=5, size=8)
    assert images.pixels.shape == (30, 3, 8, 8)
    part_of_class = dict(zip(images.labels, images.split))
    assert Counter(part_of_class.values()) == {"base": 3, "val": 2, "novel": 1}
    assert images.role.tolist() == (["train"] * 4 + ["test"]) * 6


def test_the_last_three_digits_are_novel():
    images = digit_images()
    assert set(images.labels[images.split == "novel"]) == {"7", "8", "9"}
