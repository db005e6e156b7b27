import pytest
import torch
from torch.nn import functional as F

from fsgraph.basics.errors import InputError
from fsgraph.basics.runtime import seeded
from fsgraph.learners.regularized.leo import LEO

WAY = 5


@pytest.fixture
def leo():
    with seeded(0):
        network = LEO(32, latent=8).eval().requires_grad_(False)
    network.code_rate.copy_(torch.linspace(0.2, 1.0, 8))
    network.weight_rate.copy_(torch.linspace(0.01, 0.1, 32))
    return network


@pytest.mark.parametrize("form", ["no graph", "anchored", "joint"])
def test_adapted_leo_equals_a_plain_loop(leo, base, graph, episodes, plain_graph, form):
    settings = {} if form == "no graph" else {"form": form}
    learner = leo.adapted(strength={2: 3.0}, rate=0.5, steps=4, **settings)
    learner.prepare(base, graph)

    decoder, _ = leo.decoder.weight.chunk(2)
    plain = plain_graph(graph)
    base_rows = plain.rows(base.classes)
    base_codes = learner.penalty.anchors[base_rows]
    base_labels = WAY + torch.arange(len(base_rows))
    anchors = plain.anchors(base.classes, base_codes)
    embedded = episodes.map(learner.embed)
    starts = leo.encode(embedded).codes
    if form == "no graph":
        learner.prepare(base, None)

    for index, scores in enumerate(learner(episodes)):
        labelled = episodes.support_labels[index] >= 0
        support = embedded.support[index, labelled]
        labels = episodes.support_labels[index, labelled]
        rows = plain.rows(episodes.names[position] for position in episodes.classes[index])

        codes = anchors.clone()
        codes[rows] = starts[index]
        for _ in range(4):
            weights = codes.requires_grad_()[rows + base_rows] @ decoder.T
            loss = F.cross_entropy(support @ weights.T, labels)
            loss = loss + F.cross_entropy(learner.base.examples @ weights.T, base_labels)
            if form != "no graph":
                loss = loss + 3.0 / WAY * plain.penalty(form, codes, rows, anchors)
            (gradient,) = torch.autograd.grad(loss, codes)
            gradient[base_rows] = 0
            codes = codes.detach() - 0.5 * leo.code_rate * gradient

        weights = codes[rows] @ decoder.T
        for _ in range(5):
            loss = F.cross_entropy(support @ weights.requires_grad_().T, labels)
            (gradient,) = torch.autograd.grad(loss, weights)
            weights = weights.detach() - leo.weight_rate * gradient
        torch.testing.assert_close(scores, embedded.query[index] @ weights.T, atol=1e-4, rtol=0)


def test_adapting_leaves_the_trained_learner_plain(leo):
    assert leo.adapted().uses_graph
    assert not leo.uses_graph
    assert leo.adaptation is None


def test_adaptation_needs_a_task_of_base_classes(leo, base):
    with pytest.raises(InputError, match="at least 5 base classes, but there are 4"):
        leo.adapted().prepare(base[base.labels < "c16"], None)
