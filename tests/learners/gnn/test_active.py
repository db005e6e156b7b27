from dataclasses import replace

import pytest
import torch

from fsgraph.basics.errors import InputError
from fsgraph.basics.runtime import seeded
from fsgraph.learners.gnn.active import learned_choice, request_label
from fsgraph.learners.gnn.example_graph import lay_out


def test_a_random_purchase_is_the_true_label_of_one_unlabelled_example(episodes):
    graphs = lay_out(episodes, "listening")
    bought = request_label(graphs, graphs.embeddings, None)
    assert bought.sum((1, 2)).tolist() == [1, 1, 1]

    graph, node, label = bought.nonzero().T
    assert (episodes.support_labels[graph, node] == -1).all()
    assert torch.equal(episodes.oracle[graph, node], label)


def test_choices_are_drawn_in_proportion_to_the_attention():
    scores = torch.tensor([100.0, 1.0, 3.0]).log().expand(4000, 3)
    unlabelled = torch.tensor([False, True, True]).expand(4000, 3)
    with seeded(0):
        shares = learned_choice(scores, unlabelled, draw=True).mean(0)
    assert shares.tolist() == pytest.approx([0, 0.25, 0.75], abs=0.03)


def test_only_a_network_in_training_draws_its_choice(make_gnn, episodes):
    gnn = make_gnn(buy="learned")
    with seeded(0):
        assert torch.equal(gnn(episodes), gnn(episodes))
        gnn.train()
        assert not torch.equal(gnn(episodes), gnn(episodes))


def test_the_loss_trains_the_chooser(make_gnn, episodes, plan):
    gnn = make_gnn(buy="learned", warm=True)
    gnn.loss(episodes, plan.query_labels).backward()
    assert gnn.chooser[0].weight.grad.abs().max() > 1e-6


@pytest.mark.parametrize("buy", ["learned", "random"])
def test_there_must_be_something_to_buy(make_gnn, episodes, buy):
    no_oracle = replace(episodes, oracle=None)
    all_labelled = replace(episodes, support_labels=episodes.oracle)
    for nothing_for_sale in (no_oracle, all_labelled):
        with pytest.raises(InputError, match="needs unlabelled support examples"):
            make_gnn(buy=buy)(nothing_for_sale)
