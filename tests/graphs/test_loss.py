import pytest
import torch

from fsgraph import GraphLoss, LabelGraph
from fsgraph.graphs.loss import similarity

CLASSES = [f"c{number:02}" for number in range(0, 48, 2)]
WEIGHTS = torch.randn(3, 24, 6, generator=torch.Generator().manual_seed(0)) / 2


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("cosine", [0.6, 0.8]), ("inner", [3.0, 8.0]), ("distance", [-20.0, -13.0])],
)
def test_similarities_have_their_known_values(kind, expected):
    one = torch.tensor([[3.0, 4.0]])
    two = torch.tensor([[1.0, 0.0], [0.0, 2.0]])
    assert torch.allclose(similarity(one, two, kind, 2.0), 2 * torch.tensor([expected]))


@pytest.mark.parametrize("kind", ["cosine", "inner", "distance"])
def test_sampled_approaches_exact_in_value_and_gradient(tree, kind):
    settings = {"classes": CLASSES, "dim": 6, "similarity": kind, "temperature": 1.0}
    exact = GraphLoss(tree, **settings)
    sampled = GraphLoss(tree, **settings, estimator="sampled", negatives=40)
    weights = WEIGHTS[0].clone().requires_grad_()

    exact_loss = exact(weights)
    estimates = torch.stack([sampled(weights) for _ in range(100)])
    assert estimates.std() > 0
    assert torch.isclose(exact_loss, estimates.mean(), rtol=0.01)

    [exact_gradient] = torch.autograd.grad(exact_loss, weights)
    [mean_gradient] = torch.autograd.grad(estimates.mean(), weights)
    assert torch.cosine_similarity(exact_gradient.flatten(), mean_gradient.flatten(), dim=0) > 0.98


@pytest.mark.parametrize("estimator", ["exact", "sampled"])
def test_the_window_and_the_bias_reach_both_estimators(estimator):
    # On the path a - b - c, walks that always turn back never bring the two ends together.
    path = LabelGraph.from_edges(["ab", "bc"])
    weights = torch.tensor([[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]])

    def loss(**settings):
        penalty = GraphLoss(
            path, classes=["a", "b", "c"], dim=2, estimator=estimator, walks=500, **settings
        )
        return penalty(weights).item()

    neighbours_only = loss(window=1)
    assert loss(p=0.001, q=1000) == pytest.approx(neighbours_only, abs=1e-3)
    assert loss() > neighbours_only + 0.05


@pytest.mark.parametrize("estimator", ["exact", "sampled"])
def test_a_batch_is_its_episodes_one_by_one(tree, estimator):
    def loss(weights):
        return GraphLoss(tree, classes=CLASSES, dim=6, estimator=estimator)(weights)

    one_by_one = torch.stack([loss(episode) for episode in WEIGHTS])
    assert torch.allclose(loss(WEIGHTS), one_by_one, atol=1e-5)


def test_the_order_of_classes_is_the_callers(tree):
    forwards = GraphLoss(tree, classes=CLASSES, dim=6)
    backwards = GraphLoss(tree, classes=CLASSES[::-1], dim=6)
    assert torch.allclose(forwards(WEIGHTS), backwards(WEIGHTS.flip(1)))
    assert not torch.allclose(forwards(WEIGHTS), backwards(WEIGHTS.roll(1, 1)))


@pytest.mark.parametrize("estimator", ["exact", "sampled"])
def test_isolated_classes_give_finite_gradients(estimator):
    graph = LabelGraph.from_edges([("a", "b"), ("", "c")])
    weights = WEIGHTS[0, :2].clone().requires_grad_()
    GraphLoss(graph, classes=["b", "c"], dim=6, estimator=estimator)(weights).backward()
    assert weights.grad.isfinite().all()
    assert weights.grad.any()


def test_exact_refuses_all_of_wordnet_and_sampled_takes_it():
    wordnet = LabelGraph.wordnet()
    with pytest.raises(ValueError, match="sampled"):
        GraphLoss(wordnet, classes=["n02084071"], dim=6, estimator="exact")
    penalty = GraphLoss(wordnet, classes=["n02084071"], dim=6)
    assert penalty(WEIGHTS[0, :1]).isfinite()


def test_a_wrong_shape_is_named(tree):
    with pytest.raises(ValueError, match=r"\[24, 6\]"):
        GraphLoss(tree, classes=CLASSES, dim=6)(WEIGHTS[0].T)


def test_two_classes_cannot_share_a_node(tree):
    with pytest.raises(ValueError, match="name the same node: c00, C00"):
        GraphLoss(tree, classes=["c00", "c01", "C00"], dim=6)


@pytest.mark.parametrize("estimator", ["exact", "sampled"])
def test_only_the_other_nodes_vectors_are_saved(tree, estimator):
    penalty = GraphLoss(tree, classes=CLASSES, dim=6, estimator=estimator)
    assert list(penalty.state_dict()) == ["others"]


def test_the_graph_loss_moves_with_its_module(tree):
    penalty = GraphLoss(tree, classes=["c00"], dim=4).to("meta")
    assert penalty(torch.zeros(2, 1, 4, device="meta")).is_meta


@pytest.mark.parametrize("estimator", ["exact", "sampled"])
def test_an_episodes_classes_take_the_place_of_their_nodes(tree, estimator):
    episodes = [["c00", "c09"], ["c40", "c01"]]
    weights = torch.randn(2, 2, 4, generator=torch.Generator().manual_seed(1), requires_grad=True)
    rows = torch.tensor([tree.index(labels) for labels in episodes])

    def fresh():
        return GraphLoss(tree, dim=4, estimator=estimator)

    penalty = fresh()
    together = penalty(weights, classes=rows)
    for number, labels in enumerate(episodes):
        assert torch.allclose(fresh()(weights[number], classes=labels), together[number])

    together[0].backward()
    assert weights.grad[0].any() and not weights.grad[1].any()
    assert not penalty.others.grad[rows[0]].any()
    assert penalty.others.grad[tree.index(["f0"])].any()


def test_classes_are_named_in_the_constructor_or_in_the_call(tree):
    with pytest.raises(ValueError, match="without any"):
        GraphLoss(tree, classes=["c00"], dim=4)(torch.zeros(1, 4), classes=["c00"])
    with pytest.raises(ValueError, match="Name the classes"):
        GraphLoss(tree, dim=4)(torch.zeros(1, 4))
