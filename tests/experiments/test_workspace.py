from pathlib import Path

import pytest
import torch

from fsgraph import FeatureSet
from fsgraph.experiments.workspace import Workspace, stage_file


def test_a_stage_keeps_the_name_that_version_0_1_gave_it():
    features = FeatureSet(torch.eye(2), ["cat", "dog"])
    inputs = [features, {"graph": [{"strength": {1: 0.5}}]}, Workspace().task()]
    assert stage_file("row", inputs) == "row-b7d5f5f11c.json"


@pytest.mark.parametrize(
    ("scale", "with_paper", "without_paper"), [("smoke", 1, 1), ("cpu", 2, 2), ("paper", 3, 2)]
)
def test_each_scale_picks_its_value(scale, with_paper, without_paper):
    workspace = Workspace(scale=scale)
    assert workspace.pick(smoke=1, cpu=2, paper=3) == with_paper
    assert workspace.pick(smoke=1, cpu=2) == without_paper


def test_scales_and_seeds_keep_their_work_apart():
    assert Workspace().home == Path("runs/cpu")
    assert Workspace(scale="paper", seed=3).home == Path("runs/paper-seed3")


def test_a_smoke_run_does_not_replace_a_measured_record():
    assert Workspace().path("gnn", ".json") == Path("results/gnn.json")
    assert Workspace(scale="smoke").path("gnn", ".json") == Path("results/gnn-smoke.json")
