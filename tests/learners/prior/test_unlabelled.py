import pytest
import torch

from fsgraph.learners.prior import unlabelled
from fsgraph.learners.prior.readings import Tally
from fsgraph.learners.prior.unlabelled import with_unlabelled


def sample_means(tally):
    return tally.sums / tally.counts[..., None]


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
    labelled = Tally.of(examples, codes, classes=3)
    batched = with_unlabelled(labelled, examples, codes < 0, sample_means, by_distance)

    shots = Tally(torch.ones(3), examples[1, :3])
    everyone = torch.ones(17, dtype=torch.bool)
    alone = with_unlabelled(shots, examples[1, 3:], everyone, sample_means, by_distance)
    assert alone.counts.sum() > 4
    assert torch.allclose(batched.counts[1], alone.counts, atol=1e-5)
    assert torch.allclose(batched.sums[1], alone.sums, atol=1e-5)


def test_blocks_bound_the_memory_and_change_nothing(examples, codes, monkeypatch):
    labelled = Tally.of(examples, codes, classes=3)
    whole = with_unlabelled(labelled, examples, codes < 0, sample_means, by_distance)
    block_sizes = set()

    def watched_score(block, means):
        block_sizes.add(block.shape[1])
        return by_distance(block, means)

    monkeypatch.setattr(unlabelled, "BELIEFS_PER_BLOCK", 3 * 6)
    in_blocks = with_unlabelled(labelled, examples, codes < 0, sample_means, watched_score)
    assert block_sizes == {6, 2}
    assert torch.allclose(in_blocks.counts, whole.counts, atol=1e-5)
    assert torch.allclose(in_blocks.sums, whole.sums, atol=1e-5)
