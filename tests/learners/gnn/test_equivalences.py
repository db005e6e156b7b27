"""A special case borrows its learner's kernel, so here each is compared with a bare formula."""

from dataclasses import replace

import pytest
import torch
from torch.nn import functional as F

from fsgraph.graphs.loss import similarity
from fsgraph.learners.baselines.pairwise import Matching, Siamese
from fsgraph.learners.gnn.equivalences import restricted_gnn


@pytest.fixture
def labelled(episodes):
    """The episodes at three shots, with features small enough that no class is certain."""
    return replace(episodes, support_labels=episodes.oracle).map(lambda x: x / 30)


def test_matching(labelled):
    cosines = F.cosine_similarity(labelled.query[:, :, None], labelled.support[:, None], dim=-1)
    expected = (10 * cosines).softmax(-1) @ labelled.one_hot()
    votes = restricted_gnn(labelled, Matching(32, frozen=False).pair_scores)
    torch.testing.assert_close(votes, expected)


def test_siamese(labelled):
    distances = (labelled.query[:, :, None] - labelled.support[:, None]).abs().sum(-1)
    nearest = labelled.support_labels.gather(1, distances.argmin(-1))
    siamese = Siamese(32, frozen=False)
    votes = restricted_gnn(labelled, lambda a, b: 1e4 * siamese.pair_scores(a, b))
    assert torch.equal(votes.argmax(-1), nearest)


def test_protonet(labelled):
    prototypes = labelled.one_hot().mT @ labelled.support / 3
    distances = (labelled.query[:, :, None] - prototypes[:, None]).square().sum(-1)
    expected = (-10 * distances).softmax(-1)
    votes = restricted_gnn(labelled, lambda a, b: similarity(a, b, "distance", 10), prototypes=True)
    torch.testing.assert_close(votes, expected)
