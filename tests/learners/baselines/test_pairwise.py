import math
from dataclasses import replace

import pytest
import torch

from fsgraph import Episodes
from fsgraph.learners.baselines.pairwise import Matching, Siamese

# One example of each of three classes, then an unlabelled one that is the query's twin.
EPISODE = Episodes(
    support=torch.tensor([[[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [1.0, 1.0]]]),
    support_labels=torch.tensor([[0, 1, 2, -1]]),
    classes=torch.tensor([[0, 1, 2]]),
    query=torch.tensor([[[1.0, 1.0]]]),
)


@pytest.mark.parametrize("method", [Siamese, Matching])
def test_an_unlabelled_example_changes_no_score(method):
    learner = method(2, way=3, frozen=False)
    without = replace(
        EPISODE, support=EPISODE.support[:, :3], support_labels=EPISODE.support_labels[:, :3]
    )
    torch.testing.assert_close(learner(EPISODE), learner(without))


def test_the_siamese_loss_weighs_same_and_different_pairs_alike():
    # The L1 distances are 1, 1 and 3, and an untrained logit is 10 - 5 × the distance.
    p = [1 / (1 + math.exp(5 * distance - 10)) for distance in (1, 1, 3)]
    same = -math.log(p[0])
    different = -(math.log(1 - p[1]) + math.log(1 - p[2])) / 2

    loss = Siamese(2, way=3, frozen=False).loss(EPISODE, query_labels=torch.tensor([[0]]))
    assert loss.item() == pytest.approx((same + different) / 2, rel=1e-5)
