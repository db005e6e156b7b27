import pytest
import torch
from torch.nn import functional as F

from fsgraph import Episodes, Sampler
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
    starts, _ = leo.encode(embedded)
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


def test_the_encoder_equals_a_loop_over_pairs(leo):
    support = torch.randn(4, 32, generator=torch.Generator().manual_seed(0))
    labels = torch.tensor([0, 1, 1, 0])
    hidden = leo.encoder(support)
    by_class = []
    for label in (0, 1):
        pairs = [torch.cat([own, other]) for own in hidden[labels == label] for other in hidden]
        by_class.append(leo.relation(torch.stack(pairs)).mean(0))
    mean, log_std = torch.stack(by_class).chunk(2, -1)
    gaussian = torch.distributions.Normal(mean, log_std.exp())
    expected = torch.distributions.kl_divergence(gaussian, torch.distributions.Normal(0, 1))

    episode = Episodes(support[None], labels[None], torch.tensor([[0, 1]]), query=support[None])
    codes, divergence = leo.encode(episode)
    torch.testing.assert_close(codes[0], mean)
    torch.testing.assert_close(divergence, expected.mean())


def test_the_outer_gradient_passes_through_the_inner_steps(leo, base):
    # The step sizes of the weights reach the loss in no other way.
    leo.train().requires_grad_().prepare(base, None)
    plan = Sampler(base.labels).draw(way=WAY, shot=1, queries=5, episodes=8, seed=0)

    def outer_loss():
        with seeded(0):  # the same noise at each call
            return leo.loss(plan.gather(base.features), plan.query_labels)

    (gradient,) = torch.autograd.grad(outer_loss(), leo.weight_rate)
    nudge = 0.01 * gradient / gradient.norm()
    leo.weight_rate.data += nudge
    above = outer_loss().item()
    leo.weight_rate.data -= 2 * nudge
    below = outer_loss().item()
    assert (above - below) / 0.02 == pytest.approx(gradient.norm().item(), rel=0.05)
