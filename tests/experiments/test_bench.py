import numpy as np
import torch

from fsgraph.data.images import ImageSet
from fsgraph.experiments.bench import first_of_each_class


def test_the_first_images_of_each_class_keep_their_columns():
    images = ImageSet(
        pixels=torch.arange(6).view(6, 1, 1, 1),
        labels=np.array(list("aabaab")),
        split=np.array(["base", "base", "val", "base", "base", "val"]),
        ids=np.array(list("uvwxyz")),
    )
    kept = first_of_each_class(images, 2)
    assert kept.pixels.flatten().tolist() == [0, 1, 2, 5]
    assert kept.split.tolist() == ["base", "base", "val", "val"]
    assert kept.ids.tolist() == list("uvwz")
    assert kept.role is None
