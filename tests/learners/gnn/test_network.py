from dataclasses import replace

import pytest
import torch

from fsgraph.basics.errors import InputError


def test_the_parameters_keep_their_order(make_gnn):
    # A stopped run's optimizer state goes by position, and a checkpoint's weights by name.
    in_a_layer = ["kernel.hidden.0.weight", "kernel.hidden.1.weight", "kernel.hidden.1.bias"]
    in_a_layer += ["kernel.last.weight", "theta.weight", "theta.bias"]
    expected = ["log_tau", "shorten.weight"]
    for depth in range(3):
        expected += [f"layers.{depth}.{name}" for name in in_a_layer]
    for module in ("norms.0", "norms.1", "chooser.0", "chooser.2"):
        expected += [f"{module}.weight", f"{module}.bias"]

    gnn = make_gnn(warm=True, buy="learned")
    assert [name for name, _ in gnn.named_parameters()] == expected


def test_uniform_fills_only_the_empty_label_vectors(make_gnn):
    embeddings = torch.tensor([[7.0], [8.0]])
    labels = torch.tensor([[0.0, 1.0], [0.0, 0.0]])
    assert make_gnn(way=2).nodes(embeddings, labels, []).tolist() == [[7, 0, 1], [8, 0, 0]]
    uniform = make_gnn(way=2, uniform=True)
    assert uniform.nodes(embeddings, labels, []).tolist() == [[7, 0, 1], [8, 0.5, 0.5]]


def test_a_graph_apart_is_the_graph_of_one_query_alone(make_gnn, episodes):
    apart = make_gnn(graphs="apart", buy="learned")(episodes)
    together = make_gnn(graphs="together", buy="learned")
    alone = [together(replace(episodes, query=query)) for query in episodes.query.split(1, dim=1)]
    torch.testing.assert_close(apart, torch.cat(alone, 1))


def test_unlabelled_examples_are_heard_and_their_labels_are_not(make_gnn, episodes):
    gnn = make_gnn()
    scores = gnn(episodes)
    assert torch.equal(gnn(replace(episodes, oracle=(episodes.oracle + 1) % 5)), scores)

    unlabelled = episodes.support_labels < 0
    moved = episodes.support + 5 * unlabelled[..., None]
    assert not torch.allclose(gnn(replace(episodes, support=moved)), scores, atol=1e-3)


def test_another_way_is_refused(make_gnn, episodes):
    with pytest.raises(InputError, match="trained for 4-way episodes, not 5-way"):
        make_gnn(way=4)(episodes)
