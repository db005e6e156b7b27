import numpy as np
import pytest
import torch

from fsgraph import FeatureSet
from fsgraph.experiments.tuning import candidates, grids_at, tune, validation_accuracy
from fsgraph.learners.catalog import make_learner

GRIDS = {"baseline": candidates("lr", [1, 2]), "graph": candidates("strength", [3, 4])}


def test_only_a_smoke_run_cuts_the_grids():
    assert grids_at("smoke", GRIDS) == {"baseline": [{"lr": 1}], "graph": [{"strength": 3}]}
    assert grids_at("cpu", GRIDS) == GRIDS
    assert grids_at("paper", GRIDS) == GRIDS


def test_each_candidate_is_judged_once_as_its_own_arm():
    judged = []

    def judge(learner, arm):
        judged.append((arm, *learner.values()))
        return 0

    tune(dict, GRIDS, judge)
    assert judged == [("baseline", 1), ("baseline", 2), ("graph", 3), ("graph", 4)]


def test_grids_of_different_lengths_are_refused():
    grids = {**GRIDS, "baseline": candidates("lr", [1])}
    with pytest.raises(AssertionError, match="same budget"):
        tune(dict, grids, judge=lambda learner, arm: 0)


def test_the_judge_sees_validation_classes_only():
    """Validation classes are told apart without fail, and the others not at all."""
    codes = np.arange(15).repeat(16)
    split = np.repeat(["base", "val", "novel"], 5)[codes]
    vectors = torch.eye(15)[codes]
    vectors[split != "val"] = 1.0
    features = FeatureSet(vectors, codes.astype(str), split=split)
    assert validation_accuracy(make_learner("centroid"), features, None, shot=1, episodes=3) == 100
