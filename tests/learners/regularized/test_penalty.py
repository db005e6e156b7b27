import pytest
import torch

from fsgraph import LabelGraph
from fsgraph.learners.regularized.penalty import by_shot, make_penalty


def test_only_free_nodes_that_have_an_anchor_move():
    edges = [("pet", "cat"), ("pet", "dog"), ("pet", "rabbit"), ("pet", "mouse"), ("tool", "saw")]
    graph = LabelGraph.from_edges(edges)
    penalty = make_penalty(graph, ["cat", "dog"], torch.eye(2), "cosine", 2.0, form="joint")
    weights = torch.tensor([[[1.0, -1.0]]])
    rows = torch.tensor([graph.index(["rabbit"])])

    moves = penalty.initial_moves(1)
    penalty(weights, rows, moves).sum().backward()
    moved = {node for node, gradient in zip(graph.nodes, moves.grad[0]) if gradient.any()}
    assert moved == {"pet", "mouse"}


@pytest.mark.parametrize(("shot", "strength"), [(1, 4.0), (2, 4.0), (4, 2.0), (8, 1.0), (16, 0.5)])
def test_the_strength_is_level_below_the_given_shots_and_falls_above_them(shot, strength):
    assert by_shot({8: 1.0, 2: 4.0}, shot) == pytest.approx(strength)
