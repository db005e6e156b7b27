import pytest
import torch
from torch.nn import functional as F

from fsgraph.analysis.answers import Answers, accuracy, chunks
from fsgraph.data.episodes import Sampler


@pytest.fixture
def plan(planted):
    return Sampler(planted.labels).draw(way=4, shot=1, queries=3, episodes=7, seed=0)


def test_answers_agree_with_torch(plan):
    truth = plan.query_labels
    scores = torch.randn(7, 12, 4, generator=torch.Generator().manual_seed(0))
    answers = Answers.blank(plan)
    for chunk in (slice(3, 7), slice(0, 3)):
        answers.fill(chunk, scores[chunk], truth[chunk], top_k=2)

    in_top_two = (scores.topk(2).indices == truth[..., None]).any(-1)
    assert torch.equal(answers.correct, in_top_two)
    assert torch.equal(answers.predicted.long(), scores.topk(1).indices[..., 0])
    assert torch.allclose(answers.loss, F.cross_entropy(scores.mT, truth, reduction="none").mean(1))


def test_chunks_shrink_as_features_grow_but_hold_an_episode(plan):
    def lengths(dim):
        inputs = torch.empty(0, dim)
        return [chunk.stop - chunk.start for chunk in chunks(plan, range(2, 7), inputs)]

    assert lengths(dim=8) == [5]
    assert lengths(dim=2**16) == [2, 2, 1]  # an episode is 16 rows, or 4 MB
    assert lengths(dim=2**30) == [1] * 5


def test_a_learner_gets_no_more_episodes_than_it_asks_for(planted, plan):
    seen = []

    class Small:
        chunk = 3

        def __call__(self, episodes):
            seen.append(len(episodes))
            assert episodes.oracle is None
            return torch.zeros(*episodes.query.shape[:2], episodes.way)

    assert accuracy(Small(), planted.features, plan) == 25
    assert seen == [3, 3, 1]
