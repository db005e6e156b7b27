"""That a run trains what its dry run lists is checked in test_catalog.py."""

import os
from itertools import product

import pytest
import torch

from fsgraph import FeatureSet
from fsgraph.experiments.catalog import EXPERIMENTS, outline_of
from fsgraph.experiments.running.bench import Bench
from fsgraph.experiments.running.networks import Training
from fsgraph.experiments.running.stages import Call, Measurement, Runner, Stage, plan_of, stages_in
from fsgraph.training.cost import GIB, training_cost
from fsgraph.training.recipes import SCALES, get_recipe

CALLS = []


def noted(value):
    CALLS.append(value)
    return value


def total(features, offset):
    return features.features.sum().item() + offset


def test_equal_calls_are_made_once():
    CALLS.clear()
    outline = {"a": [Call(noted, 1), Call(noted, 2)], "b": Call(max, Call(noted, 1), 0)}
    assert Runner(Bench()).fill(outline) == {"a": [1, 2], "b": 1}
    assert CALLS == [1, 2]


def test_a_measurement_is_made_again_only_if_its_features_have_changed(tmp_path):
    CALLS.clear()
    file = tmp_path / "features.npz"
    row = Measurement("row", total, Stage("read", FeatureSet.load, file), Call(noted, 10))
    answers = []
    for value in (1.0, 1.0, 2.0):
        FeatureSet(torch.full((1, 1), value), ["cat"]).save(file)
        answers.append(Runner(Bench(work=tmp_path)).fill(row))
    assert answers == [11, 11, 12]
    assert CALLS == [10, 10]


@pytest.mark.parametrize(("name", "scale"), list(product(EXPERIMENTS, SCALES)))
def test_a_stage_is_known_again_by_another_process_and_a_run_has_its_own_folder(name, scale):
    stages = stages_in(outline_of(name, Bench(scale=scale)))
    assert stages
    assert [stage.name for stage in stages if " at 0x" in repr(stage)] == []
    runs = [stage.name for stage in stages if isinstance(stage, Training)]
    assert len(set(runs)) == len(runs)


def test_every_stage_at_the_papers_scale_fits_on_one_card():
    bench = Bench(scale="paper")
    # One outline for all, so that a shared run is traced once.
    lines = plan_of({name: outline_of(name, bench) for name in EXPERIMENTS}, bench)
    assert len(lines) > 50
    for line in lines:
        assert line.cost.peak_bytes < 70 * GIB, line.name


def test_sixty_of_the_gnns_largest_episodes_would_not_fit():
    recipe = get_recipe("gnn-omniglot", "paper").but(way=20, shot=5, batch=60)
    assert training_cost(recipe, 129_840, dim=64, bf16=True).peak_bytes > 150 * GIB


def test_a_dry_run_says_which_data_are_there_and_writes_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data/clinc150").mkdir(parents=True)
    printed = cli("reproduce", "upkeep", "--data", "data", "--dry-run")
    assert "data/clinc150 (found)" in printed
    assert "data/tiny-imagenet (missing)" in printed

    printed = cli("train", "sgm", "data/imagenet-fs", "-o", "run", "--scale", "paper", "--dry-run")
    assert "data/imagenet-fs (missing)" in printed
    assert "175,000 × 256" in printed
    # ResNet-50 is known for 4.1 G multiply-adds: 2 × 4.1e9 × 3 passes × 44.8e6 images.
    assert "1.09 EFLOP" in printed
    assert os.listdir(tmp_path) == ["data"]


@pytest.mark.parametrize(
    "name", ["table1", "table2", "table4", "table5", "gnn", "prior", "defaults"]
)
def test_at_gpu_scale_mini_imagenet_has_one_backbone(name, costless):
    bench = Bench(scale="gpu")
    names = [line.name for line in plan_of(outline_of(name, bench), bench)]
    backbones = [name for name in names if name.startswith("train mini-imagenet-")]
    assert backbones == ["train mini-imagenet-rotation"]


def test_a_dry_run_refuses_what_the_run_would(cli, tmp_path):
    command = ["train", "leo", tmp_path / "mini-imagenet", "-o", tmp_path, "--dry-run"]
    assert "trains on a feature set" in cli(*command, fails=True)
