import pytest
import torch

from fsgraph import FeatureSet, LabelGraph, Sampler, evaluate, make_learner, part
from fsgraph.graphs.label_graph import misplaced, shuffled
from fsgraph.learners.prior.learner import Prior


@pytest.fixture(scope="module")
def mini():
    return FeatureSet.load("demo/mini-imagenet.npz")


@pytest.fixture(scope="module")
def wordnet(mini):
    return LabelGraph.wordnet(mini.classes)


def test_misplaced_classes_cost_little_and_a_right_graph_keeps_its_gain(mini, wordnet):
    checked = evaluate(mini, graph=wordnet, episodes=300)
    believed = evaluate(mini, learner=Prior(checks_places=False), graph=wordnet, episodes=300)
    assert checked.compare(believed).mean > -0.7
    assert checked.misplaced_gain.mean > -2.5 > -10 > believed.misplaced_gain.mean
    assert checked.to_dict()["misplaced_gain"]["mean"] == checked.misplaced_gain.mean


def test_the_graph_loss_can_check_places_too(mini, wordnet):
    checked, believed = (
        evaluate(mini, learner="cosine", graph=wordnet, search={"checks_places": one}, episodes=100)
        for one in (True, False)
    )
    assert checked.compare(believed, arm="misplaced", other_arm="misplaced").mean > 2
    assert checked.shuffled_gain.mean == 0
    with pytest.raises(ValueError, match="anchored"):
        make_learner("cosine-joint", checks_places=True)


def test_a_misplaced_class_is_trusted_less_the_more_examples_it_has(mini, wordnet):
    wrong = ["n02099601", "n04146614"]  # a retriever and a school bus
    prior = Prior()
    prior.prepare(part(mini, "base"), misplaced(wordnet, wrong, seed=0))
    sampler = Sampler(mini.labels, mini.split == "novel")
    trusts = []
    for shot in (1, 10):
        episodes = sampler.draw(way=20, shot=shot, queries=1, episodes=20, seed=0).gather(
            mini.features
        )
        trust = prior.trust(episodes, prior.sums_of(episodes))
        is_retriever = episodes.classes == episodes.names.index(wrong[0])
        assert trust[~is_retriever].median() > 0.7
        trusts.append(trust[is_retriever].mean())
    assert trusts[1] < trusts[0] < 0.6


def test_a_graph_that_the_base_classes_reject_changes_no_score(mini, wordnet):
    sampler = Sampler(mini.labels, mini.split == "novel")
    episodes = sampler.draw(way=5, shot=1, queries=2, episodes=3, seed=0).gather(mini.features)
    scores = []
    for graph in (None, shuffled(wordnet, seed=0)):
        prior = Prior()
        prior.prepare(part(mini, "base"), graph)
        scores.append(prior(episodes))
    assert torch.equal(*scores)
