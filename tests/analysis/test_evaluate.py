import json
from dataclasses import replace

import numpy as np
import pytest
import torch

from fsgraph import evaluate
from fsgraph.learners.catalog import make_learner


class Guess:
    """Scores that ignore the episode, from torch's global generator unless told otherwise."""

    def __init__(self, scores=torch.rand):
        self.scores = scores

    def prepare(self, base, graph):
        assert set(base.split) == {"base"}

    def __call__(self, episodes):
        return self.scores(*episodes.query.shape[:2], episodes.way)


@pytest.mark.parametrize("learner", ["prior", "cosine", Guess()])
def test_a_seed_decides_everything_and_touches_nothing(planted, tree, learner):
    def run(seed):
        return evaluate(planted, learner=learner, graph=tree, episodes=10, seed=seed)

    first = run(0)
    state = torch.manual_seed(5).get_state()
    assert run(0).to_dict() == first.to_dict()
    assert torch.equal(state, torch.get_rng_state())
    assert run(1).baseline != first.baseline


def test_no_result_depends_on_the_chunk_size(planted, tree, monkeypatch):
    whole = evaluate(planted, graph=tree, episodes=20).per_episode()
    three_episodes = 3 * 5 * (1 + 15) * planted.features.shape[1]
    monkeypatch.setattr("fsgraph.analysis.answers.CPU_CHUNK_VALUES", three_episodes)
    in_threes = evaluate(planted, graph=tree, episodes=20).per_episode()
    assert np.allclose(whole.drop(columns="classes"), in_threes.drop(columns="classes"), atol=1e-4)


@pytest.mark.parametrize(("top_k", "chance"), [(1, 20), (2, 40)])
def test_ties_count_as_chance(planted, top_k, chance):
    result = evaluate(planted, learner=Guess(torch.zeros), episodes=5, top_k=top_k)
    assert result.baseline.mean == pytest.approx(chance)


def test_label_text_is_reported_apart_from_the_graph(planted, tree):
    family = {label: np.eye(6)[int(label[1:]) // 8] for label in planted.classes}
    plain = evaluate(planted, graph=tree, episodes=30).to_dict()
    worded = evaluate(planted, graph=tree, episodes=30, label_text=family).to_dict()
    assert plain["text"] is None
    assert worded["gain"] == plain["gain"]
    assert worded["text_gain"]["mean"] > 5


def test_a_missing_split_is_drawn_and_reported(planted, tree):
    result = evaluate(replace(planted, split=None), graph=tree, episodes=10)
    drawn = result.settings["drawn_split"]
    assert sorted(drawn["base"] + drawn["novel"]) == planted.classes
    assert "24 classes drawn as novel" in repr(result)


def test_numpy_counts_can_be_written_as_json(planted):
    counts = {"way": 3, "shot": 2, "queries": 4, "episodes": 5, "seed": 6, "top_k": 2}
    as_numpy = {name: np.int64(count) for name, count in counts.items()}
    result = evaluate(planted, learner="centroid", unlabelled=np.int64(1), **as_numpy)
    written = json.loads(json.dumps(result.settings))
    assert {name: written[name] for name in counts} == counts


def not_a_number(*shape):
    return torch.full(shape, torch.nan)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"shot": 30}, "needs 45 examples.*c06 has 40"),
        ({"way": 13}, "there are 12"),
        ({"split": "base"}, "Unknown split"),
        ({"graph": "wordnet"}, "not in the graph: 'c00'"),
        ({"top_k": 5}, "always 100%"),
        ({"learner": "gnn"}, "trained first"),
        ({"learner": Guess(lambda *shape: torch.zeros(3))}, "must return scores"),
        ({"learner": Guess(not_a_number)}, "without NaN"),
        ({"learner": Guess}, "an object with prepare"),
        ({"learner": Guess(), "preset": "paper"}, "given by name"),
        ({"learner": {"graph": Guess()}}, "needs the keys"),
        ({"learner": make_learner("centroid"), "label_text": {}}, "Only the prior"),
        ({"device": "abacus"}, "not available"),
    ],
)
def test_a_mistake_is_named(planted, options, cause):
    with pytest.raises(ValueError, match=cause):
        evaluate(planted, episodes=2, **options)
