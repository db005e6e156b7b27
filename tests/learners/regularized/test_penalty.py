import pytest
import torch

from fsgraph import LabelGraph
from fsgraph.learners.regularized.penalty import by_shot, fit_anchors, make_penalty


@pytest.mark.parametrize("kind", ["cosine", "inner", "distance"])
def test_the_anchors_equal_those_of_a_plain_loop(base, graph, plain_graph, kind):
    vectors = torch.randn(len(base.classes), 4, generator=torch.Generator().manual_seed(0))
    plain = plain_graph(graph, kind, temperature=3.0)
    base_rows = torch.tensor(plain.rows(base.classes))
    anchors = fit_anchors(plain.context, base_rows, vectors, kind, temperature=3.0)
    torch.testing.assert_close(anchors, plain.anchors(base.classes, vectors), atol=1e-4, rtol=0)


def test_only_free_nodes_that_have_an_anchor_move():
    edges = [("pet", "cat"), ("pet", "dog"), ("pet", "rabbit"), ("pet", "mouse"), ("tool", "saw")]
    graph = LabelGraph.from_edges(edges)
    penalty = make_penalty(graph, ["cat", "dog"], torch.eye(2), "cosine", "joint")
    weights = torch.tensor([[[1.0, -1.0]]])
    rows = torch.tensor([graph.index(["rabbit"])])

    offsets = penalty.initial_offsets(1)
    penalty(weights, rows, offsets).sum().backward()
    moved = {node for node, gradient in zip(graph.nodes, offsets.grad[0]) if gradient.any()}
    assert moved == {"pet", "mouse"}


@pytest.mark.parametrize(("shot", "strength"), [(1, 4.0), (2, 4.0), (4, 2.0), (8, 1.0), (16, 0.5)])
def test_the_strength_is_level_below_the_given_shots_and_falls_above_them(shot, strength):
    assert by_shot({8: 1.0, 2: 4.0}, shot) == pytest.approx(strength)
