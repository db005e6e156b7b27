from dataclasses import replace

import numpy as np
import pytest
import torch

from fsgraph import evaluate
from fsgraph.learners.catalog import make_learner


class Guess:
    def __init__(self, scores=torch.rand):
        self.scores = scores

    def prepare(self, base, graph):
        assert set(base.split) == {"base"}

    def __call__(self, episodes):
        return self.scores(*episodes.query.shape[:2], episodes.way)


@pytest.mark.parametrize("learner", ["prior", "cosine", Guess()])
def test_a_seed_decides_everything_and_touches_nothing(planted, tree, learner):
    first = evaluate(planted, learner=learner, graph=tree, episodes=10)
    state = torch.manual_seed(5).get_state()
    assert evaluate(planted, learner=learner, graph=tree, episodes=10).to_dict() == first.to_dict()
    assert torch.equal(state, torch.get_rng_state())
    assert (
        evaluate(planted, learner=learner, graph=tree, episodes=10, seed=1).baseline
        != first.baseline
    )


def test_no_result_depends_on_the_chunk_size(planted, tree):
    small = make_learner("prior")
    small.chunk = 3
    a, b = (
        evaluate(planted, learner=learner, graph=tree, episodes=20) for learner in ("prior", small)
    )
    assert np.allclose(
        a.per_episode().drop(columns="classes"), b.per_episode().drop(columns="classes"), atol=1e-4
    )


def test_ties_count_as_chance(planted):
    assert evaluate(planted, learner=Guess(torch.zeros), episodes=5).baseline.mean == pytest.approx(
        20
    )
    assert evaluate(
        planted, learner=Guess(torch.zeros), episodes=5, top_k=2
    ).baseline.mean == pytest.approx(40)


def test_the_tables_agree_with_the_means(planted, tree):
    result = evaluate(planted, graph=tree, way="all", episodes=10)
    episodes, classes = result.per_episode(), result.per_class()
    assert list(classes.index) == sorted(set(planted.labels[planted.split == "novel"]))
    assert classes.gain.mean() == pytest.approx(result.gain.mean)
    assert result.gain.ci95 == pytest.approx(
        2.262 * (episodes.graph - episodes.baseline).sem(), rel=1e-3
    )
    assert "paired gain" in repr(result) and "<table" in result._repr_html_()


def test_only_the_same_episodes_compare(planted):
    first = evaluate(planted, episodes=20)
    assert evaluate(planted, shot=5, episodes=20).compare(first).mean > 10
    with pytest.raises(ValueError, match="different episodes"):
        first.compare(evaluate(planted, episodes=20, seed=1))


def test_label_text_is_reported_apart_from_the_graph(planted, tree):
    text = {label: np.eye(6)[int(label[1:]) // 8] for label in planted.classes}
    plain, worded = (
        evaluate(planted, graph=tree, episodes=30, label_text=t).to_dict() for t in (None, text)
    )
    assert (
        plain["text"] is None
        and worded["gain"] == plain["gain"]
        and worded["text_gain"]["mean"] > 5
    )


def test_a_missing_split_is_drawn_and_reported(planted, tree):
    result = evaluate(replace(planted, split=None), graph=tree, episodes=10)
    drawn = result.settings["drawn_split"]
    assert sorted(drawn["base"] + drawn["novel"]) == planted.classes and "drawn as novel" in repr(
        result
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"shot": 30}, "needs 45 examples.*c06 has 40"),
        ({"way": 13}, "there are 12"),
        ({"graph": "wordnet"}, "not in the graph: 'c00'"),
        ({"top_k": 5}, "always 100%"),
        ({"learner": "gnn"}, "trained first"),
        ({"learner": Guess(lambda *shape: torch.zeros(3))}, "must return scores"),
        ({"learner": Guess}, "an object with prepare"),
        ({"device": "abacus"}, "not available"),
    ],
)
def test_a_mistake_is_named(planted, options, cause):
    with pytest.raises(ValueError, match=cause):
        evaluate(planted, episodes=2, **options)
