import numpy as np
import pytest
import torch

from fsgraph.basics.runtime import seeded
from fsgraph.learners.trainable import Trainable
from fsgraph.training.objectives.contract import MicroBatch
from fsgraph.training.objectives.episodic import Episodic, validation_plan

EPISODE = {"way": 3, "shot": 2, "queries": 4, "unlabelled": 1}


class Spy(Trainable):
    """Keeps what it was asked to learn from."""

    def loss(self, episodes, query_labels):
        self.episodes = episodes
        self.in_autocast = torch.is_autocast_enabled("cpu")
        return torch.zeros(())


@pytest.fixture
def objective(planted):
    return Episodic(Spy(32, way=3), planted, batch=6, episode=EPISODE)


def episodes_at(objective, seed, parts=1):
    with seeded(seed):
        objective(MicroBatch(0, parts=parts))
    return objective.learner.episodes


def test_a_micro_batch_is_its_share_of_episodes_of_base_classes(objective, planted):
    episodes = episodes_at(objective, seed=0, parts=2)
    assert episodes.support.shape == (3, 9, 32)
    assert episodes.query.shape == (3, 12, 32)
    assert set(episodes.names) == set(planted.labels[planted.split == "base"])


def test_the_episodes_follow_torch_s_seed(objective):
    first = episodes_at(objective, seed=0)
    assert torch.equal(first.query, episodes_at(objective, seed=0).query)
    assert not torch.equal(first.query, episodes_at(objective, seed=1).query)


def test_only_an_active_learner_is_given_the_oracle(objective):
    assert episodes_at(objective, seed=0).oracle is None
    objective.learner.active = True
    assert episodes_at(objective, seed=0).oracle is not None


def test_the_learner_runs_in_full_precision(objective):
    with torch.autocast("cpu", torch.bfloat16):
        objective(MicroBatch(0))
    assert not objective.learner.in_autocast


@pytest.mark.parametrize(
    ("classes", "training_way", "way", "episodes"),
    [(16, 16, 16, 93), (15, 16, 5, 300), (3, 5, 3, 500), (60, 60, 60, 50)],
)
def test_validation_keeps_the_way_of_training_if_it_can(classes, training_way, way, episodes):
    labels = np.arange(classes).repeat(8).astype(str)
    plan = validation_plan(labels, {"way": training_way, "shot": 2, "queries": 15})
    assert plan.support_rows.shape == (episodes, 2 * way)
    assert plan.query_rows.shape == (episodes, 5 * way)
