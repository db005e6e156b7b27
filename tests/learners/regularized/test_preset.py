from dataclasses import replace

import pytest
import torch

from fsgraph import make_learner
from fsgraph.learners.regularized.preset import paper_preset


def test_an_epoch_sees_each_labelled_example_once_and_both_terms_are_means(base, graph, episodes):
    learner = replace(paper_preset(), steps=1, batch=5)
    learner.prepare(base, graph)
    steps = list(learner.schedule(episodes))

    assert len(steps) == 3
    torch.testing.assert_close(sum(step.targets for step in steps), episodes.one_hot() / 5)
    for step in steps:
        assert step.strength == pytest.approx(3.0 / len(graph.nodes))


def test_the_preset_of_a_linear_learner_is_linear_in_the_features():
    assert make_learner("cosine", "paper").preprocess == "length"
    for name in ("linear", "linear-joint"):
        learner = make_learner(name, "paper")
        assert (learner.head, learner.preprocess, learner.scale) == ("inner", "none", 1)
