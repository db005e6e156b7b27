import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

from fsgraph.data.images import ImageSet
from fsgraph.experiments.bench import Bench, first_of_each_class
from fsgraph.experiments.plans import plan_of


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


def test_a_given_backbone_is_not_trained_again(tmp_path):
    trained = Bench(scale="smoke", work=tmp_path / "first").backbone("mini-imagenet", "baseline++")
    shutil.copy(trained, tmp_path / "mini-imagenet-baseline++.safetensors")
    shutil.copy(trained, tmp_path / "mini-imagenet-s2m2.safetensors")

    bench = Bench(scale="smoke", work=tmp_path / "second", trained=tmp_path)
    assert bench.backbone("mini-imagenet", "baseline++").read_bytes() == trained.read_bytes()
    assert not list(bench.work.rglob("last.safetensors"))
    with pytest.raises(ValueError, match="another recipe"):
        bench.backbone("mini-imagenet", "s2m2")


def test_the_demos_backbone_is_of_todays_recipe(costless):
    bench = Bench(trained=Path(__file__).parents[2] / "demo")
    assert [stage for stage in plan_of("table5", bench) if stage.recipe] == []
