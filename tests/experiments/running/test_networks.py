import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from fsgraph import make_learner
from fsgraph.data.fixed_test import lowshot_plan
from fsgraph.data.images import ImageSet
from fsgraph.data.toy_images import toy_images
from fsgraph.experiments.catalog import outline_of
from fsgraph.experiments.running.bench import Bench
from fsgraph.experiments.running.networks import first_of_each_class, places_in_class, pretraining
from fsgraph.experiments.running.planning import plan_of
from fsgraph.experiments.running.stages import Runner
from fsgraph.experiments.shen import many_classes


def backbone(bench, benchmark, recipe):
    return Runner(bench).fill(pretraining(bench, benchmark, recipe))


def novel_features(bench):
    return Runner(bench).fill(many_classes.features_for(bench, "novel"))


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


@pytest.fixture
def full_bench(tmp_path, monkeypatch):
    """At `cpu` scale, with 500 images a class of which the last fifth are for the test."""
    toys = toy_images(per_class=500)
    role = np.where(places_in_class(toys.labels) < 400, "train", "test")
    images = replace(toys, role=role)
    checkpoint = backbone(Bench(scale="smoke", work=tmp_path), "tiny-imagenet", "sgm")
    monkeypatch.setattr(Bench, "images", lambda *_: images)
    monkeypatch.setattr("fsgraph.experiments.running.networks.train", lambda *_, **__: checkpoint)
    return Bench(work=tmp_path, out=tmp_path)


def test_500_images_a_class_leave_all_the_test_images(full_bench):
    features = novel_features(full_bench)
    learners = dict.fromkeys(["baseline", "graph"], make_learner("centroid"))
    result = many_classes.tested(full_bench, learners, features, None, shot=1)
    assert result.record.plan.query_rows.shape[1] == 100 * len(result.record.plan.names)
    assert 0 < result.baseline.mean <= 100


def test_features_with_no_test_images_are_refused_and_embedded_again(full_bench):
    features = novel_features(full_bench)
    untested = features[features.role == "train"]
    with pytest.raises(ValueError, match="have no test examples"):
        lowshot_plan(untested, "novel", shot=1)
    untested.save(next(full_bench.work.rglob("features.npz")))
    assert len(novel_features(full_bench)) == len(features)


def test_a_given_backbone_is_not_trained_again(tmp_path):
    trained = backbone(Bench(scale="smoke", work=tmp_path / "first"), "mini-imagenet", "baseline++")
    shutil.copy(trained, tmp_path / "mini-imagenet-baseline++.safetensors")
    shutil.copy(trained, tmp_path / "mini-imagenet-s2m2.safetensors")

    bench = Bench(scale="smoke", work=tmp_path / "second", trained=tmp_path)
    assert backbone(bench, "mini-imagenet", "baseline++").read_bytes() == trained.read_bytes()
    assert not list(bench.work.rglob("last.safetensors"))
    with pytest.raises(ValueError, match="another recipe"):
        backbone(bench, "mini-imagenet", "s2m2")


def test_the_demos_backbone_is_of_todays_recipe(costless):
    bench = Bench(trained=Path(__file__).parents[3] / "demo")
    lines = plan_of(outline_of("table5", bench), bench)
    decoding, embedding, *rows = (line.name for line in lines)
    assert decoding == "decode mini-imagenet at 80 px"
    assert embedding == "embed with mini-imagenet-baseline++"
    assert [row.split()[0] for row in rows] == ["measure"] * 8
