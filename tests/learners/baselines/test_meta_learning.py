"""Each meta-trained baseline, through the package's own training loop."""

import pytest

from fsgraph import evaluate, get_recipe, load_trained, train
from fsgraph.basics.runtime import seeded
from fsgraph.data.planted import nuisance_features
from fsgraph.learners.catalog import CATALOG

NAMES = ["qiao", "matching-context", "pmn", "pmn-g", "relation-frozen", "maml-frozen"]


@pytest.mark.parametrize("name", NAMES)
def test_it_learns_to_ignore_planted_noise(name, tmp_path):
    planted = nuisance_features()
    recipe = get_recipe(name).but(steps=150, batch=3, queries=4, lr=0.02, validations=1)
    with seeded(0):
        untrained = CATALOG[recipe.name].make(16)
    trained = load_trained(train(recipe, planted, tmp_path)).learner

    before = evaluate(planted, learner=untrained, episodes=40)
    after = evaluate(planted, learner=trained, episodes=40)
    assert after.compare(before).mean > 10
    assert after.compare(evaluate(planted, learner="centroid", episodes=40)).mean > 10
