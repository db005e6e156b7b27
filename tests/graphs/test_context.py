import pytest
import torch

from fsgraph import LabelGraph
from fsgraph.graphs.context import context_matrix
from fsgraph.graphs.walks import Edges


@pytest.mark.parametrize(("p", "q"), [(1, 1), (0.5, 2), (3, 0.3)])
def test_the_context_is_what_walks_visit(p, q):
    graph = LabelGraph.from_edges(["ab", "ac", "bc", "bd", "de"])
    walks = graph.walks(length=5, per_node=20_000, p=p, q=q)
    visits_by_start = walks[:, 1:].reshape(5, -1)
    counts = torch.stack([visits.bincount(minlength=5) for visits in visits_by_start])
    counts.fill_diagonal_(0)

    exact = context_matrix(Edges(graph.taxonomy), 4, p, q)
    assert torch.allclose(counts / counts.sum(1, keepdim=True), exact, atol=0.01)


def test_an_isolated_node_has_no_context():
    graph = LabelGraph.from_edges([("a", "b"), ("", "alone")])
    context = context_matrix(Edges(graph.taxonomy))
    assert context.tolist() == [[0, 1, 0], [1, 0, 0], [0, 0, 0]]
