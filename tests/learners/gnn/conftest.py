import pytest

from fsgraph import Sampler, part
from fsgraph.basics.runtime import seeded
from fsgraph.learners.gnn.network import GNN


@pytest.fixture
def plan(planted):
    """Three 5-way episodes, with one labelled and two unlabelled examples of each class."""
    sampler = Sampler(planted.labels, planted.split == "novel")
    return sampler.draw(way=5, shot=1, unlabelled=2, queries=2, episodes=3, seed=0)


@pytest.fixture
def episodes(planted, plan):
    return plan.gather(planted.features, oracle=True)


@pytest.fixture
def make_gnn(planted):
    """Makes a small prepared network, with the same weights for the same options."""

    def make_gnn(**options):
        with seeded(0):
            gnn = GNN(32, hidden=(8,), growth=4, embedding=6, **options)
        gnn.prepare(part(planted, "base"), None)
        return gnn.eval()

    return make_gnn
