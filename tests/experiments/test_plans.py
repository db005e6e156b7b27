"""That each plan lists what its experiment trains is checked in test_catalog.py."""

import os

import pytest

from fsgraph.experiments.bench import Bench
from fsgraph.experiments.catalog import EXPERIMENTS
from fsgraph.experiments.planner import Planner
from fsgraph.experiments.plans import PLANS, plan_of
from fsgraph.training.cost import GIB, training_cost
from fsgraph.training.recipes import get_recipe


def test_every_stage_at_the_papers_scale_fits_on_one_card():
    planner = Planner(Bench(scale="paper"))  # one for all, so that a shared run is traced once
    for name in EXPERIMENTS:
        PLANS[name](planner)
    assert len(planner.stages) > 50
    for stage in planner.stages.values():
        assert stage.peak_bytes < 70 * GIB, stage.name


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
    names = [stage.name for stage in plan_of(name, Bench(scale="gpu"))]
    backbones = [name for name in names if name.startswith("train mini-imagenet-")]
    assert backbones == ["train mini-imagenet-rotation"]


def test_a_dry_run_refuses_what_the_run_would(cli, tmp_path):
    command = ["train", "leo", tmp_path / "mini-imagenet", "-o", tmp_path, "--dry-run"]
    assert "trains on a feature set" in cli(*command, fails=True)
