import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from safetensors.torch import load_file
from torch.testing import assert_close

from fsgraph import FeatureSet, embed, evaluate
from fsgraph.basics.clock import OutOfTime, time_limit
from fsgraph.basics.errors import InputError
from fsgraph.data.fixed_test import lowshot_plan
from fsgraph.encoders.backbones import Views, embed_pixels
from fsgraph.encoders.encoder import make_encoder
from fsgraph.learners.baselines.qiao import Qiao
from fsgraph.training.recipes import get_recipe
from fsgraph.training.train import embed_images, load_trained, make_objective, train

ONE_STEP = {"steps": 1, "validations": 1}


@pytest.fixture(scope="module")
def pretrained(images, tmp_path_factory):
    """The folder of a short Baseline++ run."""
    folder = tmp_path_factory.mktemp("pretrained")
    train(get_recipe("baseline++", "smoke").but(**ONE_STEP), images, folder, seed=1)
    return folder


def losses_and_accuracies(checkpoint):
    return [(entry["loss"], entry["validation"]) for entry in load_trained(checkpoint).log]


@pytest.mark.parametrize("name", ["baseline++", "protonet"])
def test_novel_images_and_test_images_change_nothing(images, tmp_path, name):
    is_base_test = (images.split == "base") & (images.role == "test")
    pixels = images.pixels.clone()
    pixels[is_base_test | (images.split == "novel")] = 0

    recipe = get_recipe(name, "smoke")
    whole = train(recipe, images, tmp_path / "whole")
    blanked = train(recipe, replace(images, pixels=pixels), tmp_path / "blanked")
    assert_close(load_file(whole), load_file(blanked), atol=0, rtol=0)
    assert losses_and_accuracies(whole) == losses_and_accuracies(blanked)


def test_a_loaded_checkpoint_has_the_stored_weights_and_is_ready_to_use(pretrained):
    random_state = torch.get_rng_state()
    trained = load_trained(pretrained)
    assert torch.equal(torch.get_rng_state(), random_state)
    assert trained.learner is None
    assert not trained.backbone.training

    stored = load_file(pretrained / "best.safetensors")
    for name, tensor in trained.backbone.state_dict().items():
        assert torch.equal(tensor, stored[f"backbone.{name}"])


def test_a_run_starts_from_the_backbone_and_the_head_of_another(images, pretrained, tmp_path):
    # At a rate of zero Adam changes nothing, so the checkpoint shows the starting weights.
    recipe = get_recipe("s2m2", "smoke").but(**ONE_STEP, optimizer="adam", lr=0.0)
    started = load_file(train(recipe, images, tmp_path, start=pretrained))

    source = load_file(pretrained / "best.safetensors")
    weights = [name for name in source if name.endswith("weight")]
    assert "head.weight" in weights
    for name in weights:
        assert torch.equal(started[name], source[name]), name


def test_a_start_with_another_backbone_is_refused(images, planted, pretrained, tmp_path):
    wider = get_recipe("baseline++", "smoke").but(backbone="conv4-wide")
    with pytest.raises(InputError, match=r"It lacks: backbone\.stages\.1"):
        train(wider, images, tmp_path, start=pretrained)
    with pytest.raises(InputError, match="It lacks: any"):
        train(get_recipe("matching", "smoke"), planted, tmp_path, start=pretrained)


def test_data_of_the_wrong_kind_is_refused(images, planted):
    with pytest.raises(InputError, match="sgm recipe trains on images"):
        make_objective(get_recipe("sgm", "smoke"), planted)
    with pytest.raises(InputError, match="leo recipe trains on a feature set"):
        make_objective(get_recipe("leo", "smoke"), images)
    with pytest.raises(InputError, match="needs a split"):
        make_objective(get_recipe("leo", "smoke"), planted[planted.split != "val"])


def test_a_run_does_not_resume_with_other_data_another_graph_or_seed(planted, tree, tmp_path):
    recipe = get_recipe("matching", "smoke").but(**ONE_STEP)
    train(recipe, planted, tmp_path)

    doubled = replace(planted, features=2 * planted.features)
    with pytest.raises(InputError, match=r"other settings \(data\)"):
        train(recipe, doubled, tmp_path, resume=True)
    with pytest.raises(InputError, match=r"other settings \(graph\)"):
        train(recipe, planted, tmp_path, resume=True, graph=tree.select(planted.classes))
    with pytest.raises(InputError, match=r"other settings \(seed\)"):
        train(recipe, planted, tmp_path, resume=True, seed=1)


def test_a_run_is_not_overwritten_or_resumed_with_other_flags(cli, toy_benchmark, tmp_path):
    command = ["train", "sgm", toy_benchmark, "--scale", "smoke", "-o", tmp_path / "run"]
    assert "on validation classes" in cli(*command)
    assert {"metrics.csv", "curve.png", "best.safetensors"} <= set(os.listdir(tmp_path / "run"))
    assert "--resume" in cli(*command, fails=True)
    assert "other settings" in cli(*command, "--resume", "--lr", "0.5", fails=True)


@pytest.mark.parametrize("name", ["baseline++", "matching"])
def test_a_graph_that_training_does_not_use_is_refused(images, planted, tree, tmp_path, name):
    recipe = get_recipe(name, "smoke").but(**ONE_STEP)
    data = images if recipe.backbone else planted
    with pytest.raises(InputError, match="does not train with a label graph"):
        train(recipe, data, tmp_path, graph=tree.select(planted.classes))


def test_a_run_does_not_resume_with_another_default(planted, tmp_path, monkeypatch):
    recipe = get_recipe("qiao", "smoke").but(**ONE_STEP)
    train(recipe, planted, tmp_path)
    monkeypatch.setitem(Qiao.__init__.__kwdefaults__, "mean_chance", 0.9)
    with pytest.raises(InputError, match=r"other settings \(default mean_chance\)"):
        train(recipe, planted, tmp_path, resume=True)


def with_parts_exchanged(data):
    parts = {"base": "novel", "val": "val", "novel": "base"}
    return replace(data, split=np.array([parts[name] for name in data.split]))


def test_features_are_never_tested_on_their_backbones_classes(pretrained, toy_benchmark, tmp_path):
    embed(toy_benchmark, pretrained).save(tmp_path / "features.npz")
    by_name = FeatureSet.load(tmp_path / "features.npz")
    as_module = embed(toy_benchmark, backbone=load_trained(pretrained).backbone, size=16)
    task = {"learner": "centroid", "episodes": 2, "queries": 2}
    for features in (by_name, as_module):
        with pytest.raises(InputError, match="was trained on these classes"):
            evaluate(with_parts_exchanged(features), **task)
        drawn = evaluate(replace(features, split=None), **task).settings["drawn_split"]
        assert set(drawn["novel"]).isdisjoint(features.labels[features.split == "base"])


def test_a_run_keeps_the_training_classes_of_its_start(images, pretrained, tmp_path):
    recipe = get_recipe("baseline++", "smoke")
    exchanged = with_parts_exchanged(images)
    with time_limit(0), pytest.raises(OutOfTime):
        train(recipe, exchanged, tmp_path, start=pretrained)
    backbone = load_trained(train(recipe, exchanged, tmp_path, resume=True)).backbone
    assert set(backbone.trained_on) == set(images.labels[images.split != "val"])
    with pytest.raises(InputError, match="was trained on these classes"):
        lowshot_plan(embed_images(backbone, exchanged), "novel", shot=1)


def test_a_learner_refuses_another_encoders_features_of_its_length(planted, tmp_path):
    own, other = (
        replace(planted, meta={"encoder": {"name": name, "revision": name}}) for name in "ab"
    )
    learner = load_trained(train(get_recipe("matching", "smoke"), own, tmp_path)).learner
    evaluate(own, learner=learner, episodes=2)
    with pytest.raises(InputError, match="another encoder than b"):
        evaluate(other, learner=learner, episodes=2)


def test_a_learner_from_pixels_takes_only_its_own_backbones_features(
    images, pretrained, toy_benchmark, tmp_path
):
    train(get_recipe("protonet", "smoke").but(**ONE_STEP), images, tmp_path)
    task = {"learner": load_trained(tmp_path).learner, "episodes": 2, "queries": 2}
    evaluate(embed(toy_benchmark, tmp_path), **task)
    with pytest.raises(InputError, match="another encoder"):
        evaluate(embed(toy_benchmark, pretrained), **task)


def test_what_would_fail_later_is_refused_at_the_start(images, planted):
    with pytest.raises(InputError, match="kgtn needs the base classes' features"):
        make_objective(get_recipe("kgtn", "smoke").but(backbone="conv4"), images)
    with pytest.raises(InputError, match="7-way GNN needs as many validation classes"):
        make_objective(get_recipe("gnn", "smoke").but(way=7), planted)


def test_a_run_of_a_recipe_that_was_since_corrected_goes_on_as_it_began(images, tmp_path):
    began_with = get_recipe("sgm", "smoke").but(steps=2)
    with time_limit(0), pytest.raises(OutOfTime):
        train(began_with, images, tmp_path)

    corrected = began_with.but(warm_up=1, style="small-crops", views=Views(sides=(0.5,)))
    with pytest.warns(UserWarning, match="began with an earlier sgm recipe"):
        best = train(corrected, images, tmp_path, resume=True)
    assert load_trained(best).recipe == began_with


def test_an_encoder_takes_the_views_of_its_recipe(images, tmp_path):
    best = train(get_recipe("rotation", "smoke").but(**ONE_STEP), images, tmp_path)
    picture = Image.fromarray(images.pixels[0].permute(1, 2, 0).numpy())
    mirrored = picture.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    vectors = make_encoder(str(best), "image", device="cpu")([picture, mirrored])

    expected = embed_pixels(load_trained(best).backbone, images.pixels[:1])
    assert_close(vectors, expected.expand(2, -1), atol=0.02, rtol=0)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux counts maps in RLIMIT_DATA")
def test_pixels_that_exceed_the_memory_of_the_process_can_be_trained_from(tmp_path):
    subprocess.run(
        [sys.executable, Path(__file__).with_name("large_cache.py"), tmp_path], check=True
    )
    assert load_trained(tmp_path / "run").log


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("matching", {"scale": 0}, "scale must be above 0"),
        ("maml-frozen", {"inner_lr": -1}, "inner_lr must be a number from 0 up"),
        ("qiao", {"mean_chance": 3}, "is a probability"),
        ("maml-frozen", {"way": 7}, "7-way MAML needs as many validation classes"),
    ],
)
def test_a_setting_out_of_its_range_is_refused(planted, name, changes, message):
    with pytest.raises(InputError, match=message):
        make_objective(get_recipe(name, "smoke").but(**changes), planted)


def test_a_learner_with_its_own_convolutions_takes_no_start(images, pretrained, tmp_path):
    with pytest.raises(InputError, match="no backbone to start from"):
        train(get_recipe("relation-omniglot", "smoke"), images, tmp_path, start=pretrained)


def test_a_run_holds_its_folder_while_it_trains(planted, tmp_path, monkeypatch):
    recipe = get_recipe("matching", "smoke")
    refusals = []

    def second_run(*_, **__):
        monkeypatch.undo()
        with pytest.raises(ValueError, match="Another run is using") as refusal:
            train(recipe, planted, tmp_path)
        refusals.append(refusal)

    monkeypatch.setattr("fsgraph.training.train.run", second_run)
    train(recipe, planted, tmp_path)
    assert len(refusals) == 1
