import torch

from fsgraph import Episodes, FeatureSet
from fsgraph.learners.baselines.centroid import Centroid


def test_with_no_base_examples_the_centre_is_the_origin():
    data = FeatureSet([[5.0, 5.0]], ["a"])
    learner = Centroid()
    learner.prepare(data[data.labels == "none"], None)
    episode = Episodes(
        support=torch.tensor([[[3.0, 0.0], [0.0, 5.0], [9.0, 9.0]]]),
        support_labels=torch.tensor([[0, 1, -1]]),
        classes=torch.tensor([[0, 1]]),
        query=torch.tensor([[[7.0, 0.0]]]),
    )
    assert learner(episode).tolist() == [[[0, -2]]]
