from dataclasses import dataclass, replace

import numpy as np
import pytest
import torch

from fsgraph import Sampler, evaluate, part
from fsgraph.analysis.answers import rank_of_truth
from fsgraph.analysis.generalized import (
    best_balance,
    margins,
    with_base_held_out,
    with_base_queries,
)
from fsgraph.basics.errors import InputError
from fsgraph.learners.prior.learner import Prior

TASK = {"generalized": True, "episodes": 30, "queries": 5}


@pytest.mark.parametrize("top_k", [1, 3, 5])
def test_a_margin_says_at_which_bias_an_answer_is_right(top_k):
    generator = torch.Generator().manual_seed(0)
    own, other = torch.randn(200, 10, generator=generator).split([6, 4], dim=1)
    truth = torch.randint(6, (200,), generator=generator)
    for bias in (-1.0, 0.0, 0.7):
        is_right = rank_of_truth(torch.cat([own + bias, other], 1), truth) < top_k
        assert torch.equal(margins(own, other, truth, top_k) + bias > 0, is_right)


def test_the_best_bias_rescues_the_novel_queries_that_it_can():
    balance = best_balance(np.array([-3.0, -np.inf]), np.array([5.0, 5.0]))
    assert 3 < balance.bias < 5
    assert balance.harmonic_mean == pytest.approx(100 * 2 * 0.5 / 1.5)


def test_base_queries_are_neither_studied_nor_chosen_on(planted):
    data = with_base_held_out(planted, seed=0)
    assert len(part(data, "base")) == 30 * 32
    asked = {}
    for split in ("val", "novel"):
        sampler = Sampler(data.labels, data.split == split)
        plan = sampler.draw(way=5, shot=1, queries=5, episodes=20, seed=0)
        plan = with_base_queries(plan, data, split)
        truth = np.array(plan.names)[plan.classes.gather(1, plan.query_labels)]
        assert (truth == data.labels[plan.query_rows]).all()
        asked[split] = set(plan.query_rows[plan.query_labels >= 5].tolist())
        assert set(data.role[list(asked[split])]) == {"test"}
    assert not asked["val"] & asked["novel"]


@pytest.mark.parametrize("learner", ["prior", "centroid", "cosine"])
def test_the_accuracy_is_the_harmonic_mean(planted, tree, learner):
    result = evaluate(planted, graph=tree, learner=learner, **TASK)
    base = result.base["baseline"].mean
    novel = result.novel["baseline"].mean
    assert min(base, novel) > 3 * 100 / 35  # three times chance
    assert result.baseline.mean == pytest.approx(2 * base * novel / (base + novel))
    assert "harmonic mean" in str(result)


@dataclass
class Partial(Prior):
    def all_scores(self, episodes):
        scores = super().all_scores(episodes)
        scores[..., : episodes.way] += 20
        return scores


def test_a_constant_toward_the_novel_classes_gains_nothing(planted):
    fair = evaluate(planted, **TASK)
    partial = evaluate(planted, learner=Partial(), **TASK)
    assert partial.baseline.mean == pytest.approx(fair.baseline.mean, abs=0.3)
    biases = [result.settings["bias"]["baseline"] for result in (fair, partial)]
    assert biases[0] - biases[1] == pytest.approx(20, abs=0.1)


def test_a_set_with_no_split_gets_one(planted):
    result = evaluate(replace(planted, split=None), **TASK)
    assert len(result.settings["drawn_split"]["novel"]) == 24
    assert len(result.per_class()) == 48


def test_what_cannot_be_measured_is_refused(planted):
    with pytest.raises(InputError, match="cannot be the test too"):
        evaluate(planted, split="val", **TASK)
    with pytest.raises(InputError, match="examples of the base classes to ask about"):
        evaluate(replace(planted, role=np.full(len(planted), "train")), **TASK)


def test_the_command_writes_all_its_outputs(cli, planted, tmp_path):
    planted.save(tmp_path / "set.npz")
    graph = tmp_path / "graph.csv"
    edges = [f"f{leaf // 8},c{leaf:02}\n" for leaf in range(48)]
    graph.write_text("parent,child\n" + "".join(edges))
    outputs = ["--latex", tmp_path / "t.tex", "--predictions", tmp_path / "p.csv"]
    outputs += ["--report", tmp_path / "r.html", "--mistakes", 2]
    command = ["evaluate", tmp_path / "set.npz", "--graph", graph, "--generalized", "--episodes", 5]
    printed = cli(*command, *outputs, "--json")
    assert list(printed["base"]) == ["baseline", "graph", "shuffled", "misplaced"]
    assert "lrrrrrr" in (tmp_path / "t.tex").read_text()
