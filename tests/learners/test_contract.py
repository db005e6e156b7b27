"""Each rule of `check_learner` catches a learner that breaks it, and no other."""

from itertools import count

import pytest
import torch

from fsgraph import Sampler, check_learner, evaluate, part


class Honest:
    def prepare(self, base, graph):
        pass

    def __call__(self, episodes):
        return episodes.query @ episodes.class_means().mT


class Flawed(Honest):
    """An honest learner, whose scores then pass through `flaw`."""

    def __init__(self, flaw):
        self.flaw = flaw

    def __call__(self, episodes):
        return self.flaw(super().__call__(episodes), episodes)


def overwrite_the_queries(scores, episodes):
    episodes.query.zero_()
    return scores


CALLS = count(1)
FLAWS = {
    "must be finite": lambda scores, _: scores / 0,
    r"\[E, Q, way\]": lambda scores, _: scores.mT,
    "must not change its episodes": overwrite_the_queries,
    "a second call": lambda scores, _: scores * next(CALLS),
    "episodes do not see each other": lambda scores, _: scores - scores.mean(0),
    "the order of the support": lambda scores, episodes: scores + episodes.support[:, :1, :1],
    "the order of the queries": lambda scores, _: scores.cumsum(1),
    "queries do not see each other": lambda scores, _: scores - scores.mean(1, keepdim=True),
    "global random state": lambda scores, _: scores + 0 * torch.rand(1),
}


@pytest.fixture
def episodes(planted):
    plan = Sampler(planted.labels).draw(way=5, shot=2, queries=2, episodes=3, seed=0)
    return plan.gather(planted.features)


def test_an_honest_learner_passes(planted, episodes):
    assert check_learner(Honest(), part(planted, "base"), None, episodes) is None


@pytest.mark.parametrize("rule", FLAWS)
def test_a_broken_rule_is_named(planted, episodes, rule):
    with pytest.raises(AssertionError, match=rule):
        check_learner(Flawed(FLAWS[rule]), part(planted, "base"), None, episodes)


def test_the_extras_of_a_users_own_class_are_honoured(planted, tree):
    seen = {}

    class Equipped(Honest):
        uses_graph = False
        transductive = True
        active = True

        def calibrate(self, val):
            seen["classes"] = val.classes

        def __call__(self, episodes):
            seen["oracle"] = episodes.oracle
            return super().__call__(episodes)

    result = evaluate(planted, learner=Equipped(), graph=tree, episodes=2)

    assert result.graph is None
    assert result.settings["transductive"]
    assert seen["classes"] == part(planted, "val").classes
    assert seen["oracle"].shape == (2, 5)
