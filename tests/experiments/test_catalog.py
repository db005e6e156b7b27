import json

import pytest
import torch
from matplotlib.figure import Figure

from fsgraph import FeatureSet, train
from fsgraph.analysis.search import search
from fsgraph.experiments.catalog import EXPERIMENTS, outline_of
from fsgraph.experiments.running.bench import Bench
from fsgraph.experiments.running.planning import plan_of
from fsgraph.learners.regularized.sgm import SGM


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    """One work folder for all experiments, so that they share their training."""
    return tmp_path_factory.mktemp("runs")


@pytest.fixture(autouse=True)
def quick_validation(monkeypatch, costless):
    """These tests make some hundred checkpoints, and look at none of their curves."""
    monkeypatch.setattr("fsgraph.training.objectives.episodic._VALIDATION_CLASS_DRAWS", 0)
    monkeypatch.setattr("fsgraph.training.objectives.episodic._MIN_VALIDATION_EPISODES", 5)
    monkeypatch.setattr("fsgraph.training.checkpoints.draw_curve", lambda _: Figure((0.1, 0.1)))


def times_of_writing(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def trained(monkeypatch):
    """The schedule of each run that is asked for, under the name that a dry run gives it."""
    schedules = {}

    def noted(recipe, data, folder, **options):
        schedules[f"train {folder.name.partition('-on-')[0]}"] = recipe.schedule
        return train(recipe, data, folder, **options)

    monkeypatch.setattr("fsgraph.experiments.running.networks.train", noted)
    return schedules


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_runs_as_planned_and_is_reused(cli, work, trained, tmp_path, name):
    command = ["reproduce", name, "--scale", "smoke", "--work", work, "-o", tmp_path]
    printed = cli(*command)
    assert "nan" not in printed.split()
    bench = Bench(scale="smoke")
    planned = plan_of(outline_of(name, bench), bench)
    assert trained == {line.name: line.schedule for line in planned if line.schedule}

    record = json.loads((tmp_path / f"{name}-smoke.json").read_text())
    assert {"seed", "hardware", "versions"} <= record.keys()
    assert record["tables"]
    assert "Mini-ImageNet" not in printed
    assert all(record["tables"].values())

    written = times_of_writing(work)
    assert written
    assert cli(*command) == printed
    assert times_of_writing(work) == written


def test_an_experiment_that_stops_at_every_chance_equals_an_unbroken_one(cli, work, tmp_path):
    command = ["reproduce", "backbone", "--scale", "smoke", "--only", "prior", "--only", "cosine"]
    cli(*command, "--work", work, "-o", tmp_path / "whole")

    in_pieces = [*command, "--work", tmp_path / "runs", "-o", tmp_path / "pieces"]
    stops = [cli(*in_pieces, "--minutes", 0) for _ in range(6)]
    assert "at step 1 of 4" in stops[0]
    assert "before the stage embed with" in stops[3]
    assert "in the stage embed with" in stops[5]
    stops = [cli(*in_pieces, "--minutes", 0) for _ in range(8)]
    assert "in the stage measure prior, 1-shot" in stops[-1]
    assert not (tmp_path / "pieces").exists()

    cli(*in_pieces)
    record = "backbone-smoke-partial.json"
    assert (tmp_path / "pieces" / record).read_text() == (tmp_path / "whole" / record).read_text()

    features = "smoke/mini-imagenet-rotation/features.npz"
    unbroken = FeatureSet.load(work / features).features
    assert torch.equal(FeatureSet.load(tmp_path / "runs" / features).features, unbroken)
    assert list((tmp_path / "runs/smoke/pieces").iterdir()) == []


def test_a_search_for_sgm_that_is_killed_goes_on_to_the_same_row(cli, tmp_path, monkeypatch):
    """At smoke scale a grid has one value, so here the search is given three."""

    def of_three_rates(make, grid, scorer, **options):
        return search(make, grid | {"lr": [0.01, 0.1, 1.0]}, scorer)

    fits = []
    heads = SGM.heads

    def dies_at_some_fits(learner, episodes):
        fits.append(learner.lr)
        if len(fits) in deaths:
            raise SystemExit
        return heads(learner, episodes)

    monkeypatch.setattr("fsgraph.experiments.running.tuning.search", of_three_rates)
    monkeypatch.setattr(SGM, "heads", dies_at_some_fits)
    command = ["reproduce", "table6", "--scale", "smoke", "--only", "child-parent"]

    deaths = []
    whole = cli(*command, "--work", tmp_path / "whole", "-o", tmp_path)
    unbroken_fits = len(fits)

    fits.clear()
    deaths = [3, 6, 11]  # in each arm's search, and in the test
    for _ in deaths:
        with pytest.raises(SystemExit):
            cli(*command, "--work", tmp_path / "killed", "-o", tmp_path)
    assert cli(*command, "--work", tmp_path / "killed", "-o", tmp_path) == whole
    assert len(fits) == unbroken_fits + len(deaths)
    assert [path.name for path in tmp_path.glob("*.json")] == ["table6-smoke-partial.json"]
