"""That a run trains what its dry run lists is checked in test_catalog.py."""

import os

import pytest
import torch
from PIL import Image

from fsgraph.data.benchmarks import listed_classes
from fsgraph.experiments.catalog import EXPERIMENTS, outline_of, plan_experiment
from fsgraph.experiments.running.bench import Bench
from fsgraph.experiments.running.planning import plan_of
from fsgraph.training.cost import GIB, training_cost
from fsgraph.training.plan import Duration, duration_of
from fsgraph.training.recipes import get_recipe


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


def test_the_planned_disk_is_what_a_run_writes(cli, tmp_path):
    command = ["reproduce", "table5", "--scale", "smoke", "--only", "B published 1-shot"]
    cli(*command, "--work", tmp_path, "-o", tmp_path)
    (run,) = tmp_path.glob("smoke/mini-imagenet-*")
    checkpoints = sum(file.stat().st_size for file in run.glob("*.safetensors"))

    training, embedding, row = plan_experiment("table5", Bench(scale="smoke"), command[-1:])
    assert checkpoints / 1.1 < training.cost.disk_bytes < 1.5 * checkpoints
    features = (run / "features.npz").stat().st_size
    assert features / 1.5 < embedding.cost.disk_bytes < 1.5 * features
    assert all(line.duration.seconds > 0 for line in (training, embedding, row))


def test_a_dry_run_times_an_hours_row_from_a_list_of_files(tmp_path, monkeypatch):
    """The published row takes 100,000 steps with the graph. Few of them may be taken here."""
    for label in list(listed_classes("tiered-imagenet"))[::12]:
        folder = tmp_path / "tiny-imagenet" / label
        folder.mkdir(parents=True)
        for number in range(10):
            Image.new("RGB", (4, 4)).save(folder / f"{number}.png")
    small = get_recipe("sgm", "smoke")
    monkeypatch.setattr("fsgraph.experiments.running.networks.get_recipe", lambda *_: small)
    steps = []
    monkeypatch.setattr(torch.optim.SGD, "step", lambda _: steps.append(1))

    lines = plan_experiment("table6", Bench(data=tmp_path), ["SGM published"])

    assert [line.name.split()[0] for line in lines] == ["decode", "train", "embed", "measure"]
    assert all(line.duration for line in lines)
    assert 0 < len(steps) < 5000
    assert os.listdir(tmp_path) == ["tiny-imagenet"]


def test_what_does_not_fit_on_the_device_gets_a_bound():
    def rehearse():
        raise torch.OutOfMemoryError

    assert duration_of(rehearse, flops=1e9, steps=10, device=torch.device("cpu")).is_bound


@pytest.mark.parametrize(("seconds", "text"), [(40, "40 s"), (720, "12 min"), (9e6, "2,500.0 h")])
def test_a_duration_has_a_fitting_unit(seconds, text):
    assert str(Duration(seconds)) == text


def test_a_dry_run_says_which_data_are_there_and_writes_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data/clinc150").mkdir(parents=True)
    printed = cli("reproduce", "upkeep", "--data", "data", "--dry-run")
    assert "data/clinc150 (found)" in printed
    assert "data/tiny-imagenet (missing)" in printed
    assert "A stage with ? needs" in printed

    command = ["train", "sgm", "data/imagenet-fs", "-o", "run", "--scale", "paper"]
    printed = cli(*command, "--device", "cpu", "--dry-run")
    assert "data/imagenet-fs (missing)" in printed
    assert "175,000 × 256" in printed
    # ResNet-50 is known for 4.1 G multiply-adds: 2 × 4.1e9 × 3 passes × 44.8e6 images.
    assert "1.09 EFLOP" in printed
    assert "too large to try here" in printed
    assert os.listdir(tmp_path) == ["data"]


def test_a_dry_run_refuses_what_the_run_would(cli, tmp_path):
    command = ["train", "leo", tmp_path / "mini-imagenet", "-o", tmp_path, "--dry-run"]
    assert "trains on a feature set" in cli(*command, fails=True)
