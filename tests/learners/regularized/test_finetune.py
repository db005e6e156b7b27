from copy import deepcopy
from dataclasses import asdict, replace

import pytest
import torch
from torch.nn import functional as F

from fsgraph.basics.errors import InputError
from fsgraph.learners.contract import extras_of
from fsgraph.learners.regularized.finetune import FineTune

WAY = 5
SHOT = 2


@pytest.mark.parametrize("head", ["cosine", "inner", "distance"])
@pytest.mark.parametrize("form", ["no graph", "anchored", "joint"])
@pytest.mark.parametrize("with_base", [False, True])
def test_it_equals_a_plain_loop(
    base, graph, episodes, by_class, plain_graph, similarities, head, form, with_base
):
    def unit(x):
        return F.normalize(x - base.features.mean(0), dim=-1)

    def logits(x, weights):
        return 3.0 * similarities(x, weights, head)

    sgd = {"lr": 0.03, "momentum": 0.7, "weight_decay": 0.1}
    plain = plain_graph(graph, kind=head, temperature=1.5)
    base_rows = plain.rows(base.classes)
    base_means = torch.stack([unit(by_class[0][name]).mean(0) for name in base.classes])
    base_labels = WAY + torch.arange(len(base_means))
    anchors = plain.anchors(base.classes, base_means)

    def plain_weights(examples):
        names = list(examples)[:WAY]
        rows = plain.rows(names)
        support = torch.cat([unit(examples[name]) for name in names])
        labels = torch.arange(WAY).repeat_interleave(SHOT)
        weights = support.view(WAY, SHOT, -1).mean(1).requires_grad_()
        others = anchors.clone().requires_grad_()
        groups = [{"params": [weights]}, {"params": [others], "weight_decay": 0.0}]
        optimizer = torch.optim.SGD(groups, **sgd)
        for _ in range(10):
            rivals = torch.cat([weights, base_means]) if with_base else weights
            loss = F.cross_entropy(logits(support, rivals), labels, reduction="sum") / SHOT
            if with_base:
                loss = loss + WAY * F.cross_entropy(logits(base_means, rivals), base_labels)
            if form != "no graph":
                theta = others.clone()
                theta[base_rows] = base_means
                theta[rows] = weights
                loss = loss + 2.0 * plain.penalty(form, theta, rows, anchors)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        return weights.detach()

    learner = FineTune(head=head, with_base=with_base, scale=3.0, steps=10, **sgd)
    if form == "no graph":
        learner.prepare(base, None)
    else:
        learner = replace(
            learner, form=form, graph_similarity=head, strength={SHOT: 2.0}, temperature=1.5
        )
        learner.prepare(base, graph)

    for scores, examples, query in zip(learner(episodes), by_class, episodes.query, strict=True):
        expected = logits(unit(query), plain_weights(examples))
        torch.testing.assert_close(scores, expected, atol=1e-4, rtol=0)


def scores_after(learner, base, graphs, episodes):
    """The scores of a copy that has been prepared with each of the graphs in turn."""
    learner = deepcopy(learner)
    for graph in graphs:
        learner.prepare(base, graph)
    return learner(episodes)


def test_prepare_leaves_the_settings_alone(base):
    learner = FineTune(scale=2.0, lr=0.5)
    settings = asdict(learner)
    learner.prepare(base, None)
    assert asdict(learner) == settings


def test_a_learner_that_is_prepared_again_equals_a_fresh_one(base, graph, episodes):
    learner = FineTune(form="joint", steps=3)
    for first, second in [(None, graph), (graph, None)]:
        again = scores_after(learner, base, [first, second], episodes)
        fresh = scores_after(learner, base, [second], episodes)
        assert torch.equal(again, fresh)


def test_the_chunk_can_be_read_at_any_time_and_shrinks_for_the_joint_form(base, graph):
    learner = FineTune(form="joint")
    assert extras_of(learner).chunk == 600
    learner.prepare(base, graph)
    assert extras_of(learner).chunk == 2**19 // len(graph.nodes) ** 2
    learner.prepare(base, None)
    assert extras_of(learner).chunk == 600


def test_only_a_graph_needs_base_classes(base, graph, episodes):
    nothing = base[base.labels == "no such class"]
    adapted = scores_after(FineTune(with_base=True), nothing, [None], episodes)
    assert torch.equal(adapted, scores_after(FineTune(), nothing, [None], episodes))
    with pytest.raises(InputError, match="needs base classes"):
        FineTune().prepare(nothing, graph)


@pytest.mark.parametrize("setting", ["head", "form"])
def test_an_unknown_choice_is_refused(base, setting):
    with pytest.raises(InputError, match=setting):
        FineTune(**{setting: "other"}).prepare(base, None)
