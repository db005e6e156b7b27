import json
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pytest
import torch

from fsgraph import FeatureSet, evaluate, make_learner
from fsgraph.analysis.answers import NoScores
from fsgraph.analysis.search import search, with_validation
from fsgraph.basics.errors import InputError

GRID = {"lr": [1, 2], "strength": [3, 4]}


class Noting:
    """Nearest mean, or with `sign=-1` the farthest. It notes the classes that it is asked about."""

    asked: ClassVar = []

    def __init__(self, sign=1):
        self.sign = sign

    def prepare(self, base, graph):
        self.studied = set(base.classes)

    def __call__(self, episodes):
        assert self.studied.isdisjoint(episodes.names)
        self.asked.append((self.sign, set(episodes.names)))
        return -self.sign * torch.cdist(episodes.query, episodes.class_means())


def test_both_arms_try_every_shared_value_once():
    judged = []

    def judge(learner, arm):
        judged.append((arm, *learner.values()))
        return 0

    search(dict, GRID, judge, widenings=2)
    with_graph = [("graph", lr, strength) for lr in (1, 2) for strength in (3, 4)]
    assert judged == [("baseline", 1), ("baseline", 2), *with_graph]


def test_a_value_that_one_arm_adds_is_offered_to_the_other():
    def judge(learner, arm):
        return -learner["lr"] if arm == "baseline" else -abs(learner["lr"] - 2)

    choices = search(dict, {"lr": [1, 2, 4]}, judge, widenings=2)
    assert choices["baseline"].grid == choices["graph"].grid == {"lr": [0.25, 0.5, 1, 2, 4]}
    assert choices["baseline"].at_edge == ["lr"]
    assert choices["graph"].at_edge == []


@pytest.mark.parametrize(
    ("values", "best", "at_edge"),
    [([3, 1, 2], 3, ["x"]), ([0, 1, 2], 0, []), (["a", "b"], "a", []), ([True, False], True, [])],
)
def test_only_a_range_of_numbers_has_edges(values, best, at_edge):
    choice = search(dict, {"x": values}, lambda learner, arm: learner["x"] == best)["graph"]
    assert (choice.chosen, choice.at_edge) == ({"x": best}, at_edge)


def test_a_tie_goes_to_the_middle_and_a_divergent_candidate_loses():
    def judge(learner, arm):
        if learner["lr"] == 8:
            raise NoScores
        return 0

    assert search(dict, {"lr": [1, 2, 8]}, judge)["graph"].chosen == {"lr": 2}


def test_only_the_winner_meets_the_novel_classes(planted, tree):
    Noting.asked.clear()
    result = evaluate(planted, learner=Noting, graph=tree, search={"sign": [-1, 1]}, episodes=5)
    assert result.settings["search"]["baseline"]["chosen"] == {"sign": 1}

    val = set(planted.labels[planted.split == "val"])
    assert [classes for sign, classes in Noting.asked if sign == -1] == [val, val]


def test_without_validation_classes_base_classes_stand_in(planted):
    unsplit = replace(planted, split=None)
    Noting.asked.clear()
    result = evaluate(unsplit, learner=Noting, search={"sign": [-1, 1]}, episodes=5)
    (judged_on,) = [classes for sign, classes in Noting.asked if sign == -1]
    assert len(judged_on) == 6
    assert judged_on < set(result.settings["drawn_split"]["base"])


def test_too_few_classes_to_spare_are_refused():
    data = FeatureSet(torch.eye(5), list("abcde"), split=["base"] * 3 + ["novel"] * 2)
    with pytest.raises(InputError, match="needs validation classes"):
        with_validation(data, way=2, needed=1, seed=0)


def test_one_value_is_that_learner_and_needs_no_validation(planted, tree):
    task = {"graph": tree, "episodes": 5, "split": "val"}
    searched = evaluate(planted, learner="cosine", search={"lr": np.float32(0.5)}, **task)
    made = evaluate(planted, learner=make_learner("cosine", lr=0.5), **task)
    assert searched.per_episode().equals(made.per_episode())
    assert json.loads(json.dumps(searched.to_dict()))["settings"]["search"]["graph"]["chosen"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"search": {"lr": [0.1, 1]}, "split": "val"}, "cannot be the test too"),
        ({"search": {"lr": []}}, "no value for lr"),
        ({"search": {"rate": [1]}}, "Unknown setting 'rate'"),
        ({"search": {"lr": [0.1, "fast"]}}, "lr must be a number"),
        ({"search": {"strength": [float("nan")]}}, "strength must be a number"),
        ({"search": {"temperature": [0]}}, "temperature must be above zero"),
        ({"search": {"steps": [-1]}}, "steps must be a whole number"),
        ({"search": {"with_base": [1]}}, "true or false"),
        ({"search": {"form": ["jiont"]}}, "Unknown form"),
        ({"search": {"preprocess": ["centre"]}}, "Unknown preprocess"),
        ({"search": {"lr": [1]}, "learner": "centroid"}, "no settings"),
        ({"search": {"floor": [2]}, "learner": "prior"}, "floor must be"),
        ({"search": {"rate": [1]}, "learner": Noting}, "does not take"),
    ],
)
def test_a_bad_setting_is_named(planted, options, message):
    with pytest.raises(InputError, match=message):
        evaluate(planted, **{"learner": "cosine", "episodes": 2, **options})


def test_a_users_dataclass_takes_any_value(planted):
    @dataclass
    class Signed(Noting):
        sign: int = 1

    result = evaluate(planted, learner=Signed(), search={"sign": [-0.5, 0.5]}, episodes=2)
    assert result.settings["search"]["baseline"]["chosen"] == {"sign": 0.5}


class Calibrated(Noting):
    def calibrate(self, val):
        self.studied |= set(val.classes)
        self.asked.append("calibrated")


@pytest.mark.parametrize(("split", "is_calibrated"), [("novel", True), ("val", False)])
def test_a_learner_is_not_calibrated_on_the_classes_that_are_scored(planted, split, is_calibrated):
    Noting.asked.clear()
    evaluate(planted, learner=Calibrated(), split=split, episodes=2)
    assert ("calibrated" in Noting.asked) == is_calibrated
