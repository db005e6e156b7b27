import torch
from torch.nn import functional as F

from fsgraph.learners.regularized.initialisation import InitialisedFineTune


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
