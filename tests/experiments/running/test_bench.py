import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch

import fsgraph
from fsgraph import FeatureSet
from fsgraph.basics.intervals import Estimate
from fsgraph.experiments.catalog import run_experiment
from fsgraph.experiments.running.bench import Bench, content_hash
from fsgraph.experiments.running.record import source_hash


def test_a_stage_is_measured_again_after_a_learners_default_has_changed(tmp_path, monkeypatch):
    package = tmp_path / "fsgraph"
    shutil.copytree(Path(fsgraph.__file__).parent / "learners", package / "learners")
    monkeypatch.setattr("fsgraph.experiments.running.record._package_folder", lambda: package)
    monkeypatch.setattr("fsgraph.experiments.running.bench.source_hash", source_hash.__wrapped__)
    bench = Bench(work=tmp_path)
    assert bench.stored("row", ["tim"], lambda: "first") == "first"
    assert bench.stored("row", ["tim"], lambda: "second") == "first"

    module = package / "learners/transductive/tim.py"
    module.write_bytes(module.read_bytes().replace(b"steps: int = ", b"steps: int = 1"))
    assert bench.stored("row", ["tim"], lambda: "second") == "second"


def test_a_stage_depends_on_its_features_labels_and_split():
    features = FeatureSet(torch.eye(2), ["cat", "dog"], split=["base", "novel"])
    others = [replace(features, labels=["dog", "cat"]), replace(features, split=["novel", "base"])]
    assert len({content_hash(each) for each in (features, *others)}) == 3


@pytest.mark.parametrize("figure", [float("nan"), float("inf")])
def test_only_numbers_are_stored(tmp_path, monkeypatch, figure):
    bench = Bench(work=tmp_path, out=tmp_path)
    row = {"gain": Estimate(mean=figure, ci95=0.0)}
    with pytest.raises(ValueError, match="was not stored"):
        bench.stored("row", [], lambda: row)
    monkeypatch.setattr("fsgraph.experiments.catalog.outline_of", lambda *_: {"tables": [row]})
    with pytest.raises(ValueError, match="was not stored"):
        run_experiment("table1", bench)
    assert list(tmp_path.rglob("*.json")) == []


@pytest.mark.parametrize(
    ("scale", "with_paper", "without_paper"), [("smoke", 1, 1), ("cpu", 2, 2), ("paper", 3, 2)]
)
def test_each_scale_picks_its_value(scale, with_paper, without_paper):
    bench = Bench(scale=scale)
    assert bench.pick(smoke=1, cpu=2, paper=3) == with_paper
    assert bench.pick(smoke=1, cpu=2) == without_paper


def test_scales_and_seeds_keep_their_work_apart():
    assert Bench().home == Path("runs/cpu")
    assert Bench(scale="paper", seed=3).home == Path("runs/paper-seed3")


def test_a_smoke_run_does_not_replace_a_measured_record():
    assert Bench().path("gnn", ".json") == Path("results/gnn.json")
    assert Bench(scale="smoke").path("gnn", ".json") == Path("results/gnn-smoke.json")
