import pytest
import torch

from fsgraph.learners.regularized.anchors import fit_anchors


@pytest.mark.parametrize("kind", ["cosine", "inner", "distance"])
def test_the_anchors_equal_those_of_a_plain_loop(base, graph, plain_graph, kind):
    vectors = torch.randn(len(base.classes), 4, generator=torch.Generator().manual_seed(0))
    plain = plain_graph(graph, kind, temperature=3.0)
    base_rows = torch.tensor(plain.rows(base.classes))
    anchors = fit_anchors(plain.context, base_rows, vectors, kind, temperature=3.0)
    torch.testing.assert_close(anchors, plain.anchors(base.classes, vectors), atol=1e-4, rtol=0)
