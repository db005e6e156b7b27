import pytest
import torch

from fsgraph import make_learner, part
from fsgraph.learners.catalog import CATALOG

SETTINGS = [{"p": 4}, {"q": 4}, {"window": 2}, {"length": 4}, {"estimator": "sampled"}]


def context_of(name, tree, planted, **settings):
    entry = CATALOG[name]
    if entry.recipe is None:
        learner = make_learner(name, **settings)
    else:
        learner = entry.make(planted.features.shape[1]).adapted(**settings).eval()
    with torch.no_grad():
        learner.prepare(part(planted, "base"), tree.select(planted.classes))
    return (learner.adaptation if name == "protonet" else learner).penalty.context


@pytest.mark.parametrize("name", ["cosine", "linear-joint", "sgm", "protonet", "leo", "maml"])
def test_each_setting_reaches_each_learner_with_the_graph_loss(tree, planted, name):
    usual = context_of(name, tree, planted)
    for settings in SETTINGS:
        assert not torch.allclose(context_of(name, tree, planted, **settings), usual, atol=1e-3)


@pytest.mark.parametrize("settings", [{"p": 0}, {"length": 1}, {"length": 2.5}, {"estimator": "x"}])
def test_a_bad_setting_is_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        make_learner("cosine", **settings)


def test_they_are_searched_from_the_command_line(cli):
    printed = cli(
        "evaluate", "--learner", "cosine", "--set", "q=0.5,2", "--set", "length=10", "--episodes", 5
    )
    assert "Settings with graph: q=" in printed
