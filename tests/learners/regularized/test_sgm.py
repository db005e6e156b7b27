import pytest
import torch
from torch.nn import functional as F

from fsgraph.learners.regularized.sgm import SGM
from fsgraph.learners.regularized.soft_targets import SoftTargets


@pytest.mark.parametrize(
    ("form", "window", "normalize"),
    [
        ("no graph", 5, True),
        ("joint", 5, True),
        ("joint", 1, True),
        ("joint", 5, False),
        ("anchored", 5, True),
        ("soft", 5, True),
    ],
)
def test_it_equals_a_plain_loop(
    base, graph, episodes, by_class, plain_graph, form, window, normalize
):
    def transform(x):
        return F.normalize(x - base.features.mean(0), dim=-1) if normalize else x

    strength = 0.5 if form == "soft" else 20.0
    plain = plain_graph(graph, window=window)
    names = list(by_class[-1])
    rows = plain.rows(names)
    examples = [transform(x) for x in by_class[-1].values()]
    means = torch.stack([x.mean(0) for x in examples])
    anchors = plain.anchors(base.classes, means[episodes.way :])
    targets = torch.eye(len(names))
    if form == "soft":
        targets = SoftTargets(graph, "cpu").among(names, strength)

    weights = (means * (1 if normalize else 0.01)).requires_grad_()
    others = anchors.clone().requires_grad_()
    groups = [{"params": [weights], "weight_decay": 0.1}, {"params": [others]}]
    optimizer = torch.optim.SGD(groups, lr=0.05, momentum=0.9)
    generator = torch.Generator().manual_seed(0)
    for _ in range(8):
        for_class, for_example = torch.rand(2, 16, generator=generator, dtype=torch.double)
        labels = (for_class * len(names)).long()
        batch = []
        for label, chance in zip(labels, for_example):
            batch.append(examples[label][int(chance * len(examples[label]))])
        loss = F.cross_entropy(2.0 * torch.stack(batch) @ weights.T, targets[labels])
        if form in ("joint", "anchored"):
            theta = others.clone()
            theta[rows] = weights
            loss = loss + strength * plain.penalty(form, theta, rows, anchors) / len(theta)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    expected = 2.0 * transform(episodes.query[-1]) @ weights.detach().T

    learner = SGM(
        form="joint" if form == "no graph" else form,
        strength={2: strength},
        window=window,
        scale=2.0,
        steps=8,
        batch=16,
        lr=0.05,
        weight_decay=0.1,
        normalize=normalize,
    )
    learner.prepare(base, None if form == "no graph" else graph)
    torch.testing.assert_close(learner.all_scores(episodes)[-1], expected, atol=1e-4, rtol=1e-4)


def test_its_text_is_its_settings():
    # The experiments find their finished stages by this text.
    assert repr(SGM(steps=3)) == (
        "SGM(window=5, p=1.0, q=1.0, length=None, estimator='exact', "
        "form='joint', strength={1: 5.0, 2: 3.0, 5: 1.0}, scale=10.0, steps=3, "
        "batch=256, lr=1.0, weight_decay=0.0, normalize=True)"
    )
