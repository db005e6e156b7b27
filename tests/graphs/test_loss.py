import pytest
import torch

from fsgraph import GraphLoss, LabelGraph
from fsgraph.graphs.loss import context_matrix
from fsgraph.graphs.walks import Edges

CLASSES = [f"c{c:02}" for c in range(0, 48, 2)]
WEIGHTS = torch.randn(3, 24, 6, generator=torch.Generator().manual_seed(0)) / 2


@pytest.mark.parametrize(("p", "q"), [(1, 1), (0.5, 2), (3, 0.3)])
def test_the_context_is_what_walks_visit(p, q):
    graph = LabelGraph.from_edges(["ab", "ac", "bc", "bd", "de"])
    visits = graph.walks(length=5, per_node=20_000, p=p, q=q)[:, 1:].reshape(5, -1)
    counted = torch.stack([row.bincount(minlength=5) for row in visits]).fill_diagonal_(0)
    exact = context_matrix(Edges(graph.taxonomy), 4, p, q)
    assert torch.allclose(counted / counted.sum(1, keepdim=True), exact, atol=0.01)


@pytest.mark.parametrize("kind", ["cosine", "inner", "distance"])
def test_sampled_approaches_exact_in_value_and_gradient(tree, kind):
    settings = {"classes": CLASSES, "dim": 6, "similarity": kind, "temperature": 1.0}
    exact, sampled = (
        GraphLoss(tree, **settings),
        GraphLoss(tree, **settings, estimator="sampled", negatives=40),
    )
    weights = WEIGHTS[0].clone().requires_grad_()
    losses = exact(weights), torch.stack([sampled(weights) for _ in range(100)]).mean()
    gradients = [torch.autograd.grad(loss, weights)[0].flatten() for loss in losses]
    assert torch.isclose(*losses, rtol=0.01) and torch.cosine_similarity(*gradients, dim=0) > 0.98


@pytest.mark.parametrize("estimator", ["exact", "sampled"])
def test_a_batch_is_its_episodes_one_by_one(tree, estimator):
    def loss(weights):
        return GraphLoss(tree, classes=CLASSES, dim=6, estimator=estimator)(weights)

    assert torch.allclose(loss(WEIGHTS), torch.stack([loss(one) for one in WEIGHTS]), atol=1e-5)


def test_the_order_of_classes_is_the_callers(tree):
    forwards, backwards = (
        GraphLoss(tree, classes=names, dim=6) for names in (CLASSES, CLASSES[::-1])
    )
    assert torch.allclose(forwards(WEIGHTS), backwards(WEIGHTS.flip(1)))
    assert not torch.allclose(forwards(WEIGHTS), backwards(WEIGHTS.roll(1, 1)))


@pytest.mark.parametrize("estimator", ["exact", "sampled"])
def test_isolated_classes_give_finite_gradients(estimator):
    graph = LabelGraph.from_edges([("a", "b"), ("", "c")])
    weights = WEIGHTS[0, :2].clone().requires_grad_()
    GraphLoss(graph, classes=["b", "c"], dim=6, estimator=estimator)(weights).backward()
    assert weights.grad.isfinite().all() and weights.grad.any()


def test_exact_refuses_all_of_wordnet_and_sampled_takes_it():
    with pytest.raises(ValueError, match="sampled"):
        GraphLoss(LabelGraph.wordnet(), classes=["n02084071"], dim=6, estimator="exact")
    assert GraphLoss(LabelGraph.wordnet(), classes=["n02084071"], dim=6)(WEIGHTS[0, :1]).isfinite()


def test_a_wrong_shape_is_named(tree):
    with pytest.raises(ValueError, match=r"\[24, 6\]"):
        GraphLoss(tree, classes=CLASSES, dim=6)(WEIGHTS[0].T)


def test_the_graph_loss_moves_with_its_module(tree):
    assert (
        GraphLoss(tree, classes=["c00"], dim=4)
        .to("meta")(torch.zeros(2, 1, 4, device="meta"))
        .is_meta
    )
