import pytest
import torch

from fsgraph.data.classwise import ClassSums
from fsgraph.learners.prior.unlabelled import with_unlabelled


def sample_means(sums):
    return sums.sums / sums.counts[..., None]


def by_distance(examples, means):
    return -torch.cdist(examples, means).square()


@pytest.fixture
def examples():
    """Two episodes of twenty examples."""
    return torch.randn(2, 20, 4, generator=torch.Generator().manual_seed(0))


@pytest.fixture
def codes():
    """The first three examples of each episode are labelled."""
    return torch.tensor([0, 1, 2] + [-1] * 17).expand(2, -1)


def test_an_episode_gets_what_its_pool_alone_would_give(examples, codes):
    labelled = ClassSums.of(examples, codes, classes=3)
    batched = with_unlabelled(labelled, examples, codes < 0, sample_means, by_distance)

    shots = ClassSums(torch.ones(3), examples[1, :3])
    everyone = torch.ones(17, dtype=torch.bool)
    alone = with_unlabelled(shots, examples[1, 3:], everyone, sample_means, by_distance)
    assert alone.counts.sum() > 4
    assert torch.allclose(batched.counts[1], alone.counts, atol=1e-5)
    assert torch.allclose(batched.sums[1], alone.sums, atol=1e-5)
