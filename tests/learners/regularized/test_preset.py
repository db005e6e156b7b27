from dataclasses import replace

import pytest
import torch
from torch.nn import functional as F

from fsgraph import make_learner
from fsgraph.learners.regularized.preset import InitialisedFineTune, paper_preset


def test_a_class_starts_at_the_mean_of_its_base_siblings(base, graph, episodes):
    learner = InitialisedFineTune(init="nearest", steps=0)
    learner.prepare(base, graph)

    features = F.normalize(base.features - base.features.mean(0))
    families = torch.tensor([int(label[1:]) // 8 for label in base.labels])
    for position, start in zip(episodes.classes[0], learner.weights(episodes)[0], strict=True):
        family = int(episodes.names[position][1:]) // 8
        torch.testing.assert_close(start, features[families == family].mean(0))


def test_with_no_graph_both_starts_are_the_random_one(base, episodes):
    starts = []
    for init in ("random", "nearest"):
        learner = InitialisedFineTune(init=init, steps=0)
        learner.prepare(base, None)
        starts.append(learner.weights(episodes))
    assert torch.equal(*starts)
    assert 0.9 < starts[0].abs().max() * 32**0.5 < 1.001


def test_an_epoch_sees_each_labelled_example_once_and_both_terms_are_means(base, graph, episodes):
    learner = replace(paper_preset(), steps=1, batch=5)
    learner.prepare(base, graph)
    steps = list(learner.schedule(episodes))

    assert len(steps) == 3
    torch.testing.assert_close(sum(steps), episodes.one_hot() / 5)
    assert learner.graph_strength(episodes) == pytest.approx(3.0 / len(graph.nodes))


def test_the_preset_of_a_linear_learner_is_linear_in_the_features():
    assert make_learner("cosine", "paper").preprocess == "length"
    for name in ("linear", "linear-joint"):
        learner = make_learner(name, "paper")
        assert (learner.head, learner.preprocess, learner.scale) == ("inner", "none", 1)
