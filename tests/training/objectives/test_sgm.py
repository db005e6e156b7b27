import torch
from torch.nn import functional as F
from torch.testing import assert_close

from fsgraph.basics.runtime import seeded
from fsgraph.training.objectives.contract import MicroBatch
from fsgraph.training.recipes import get_recipe


def test_the_loss_adds_each_example_s_own_gradient_on_the_head(objective_of):
    sgm = objective_of(get_recipe("sgm", "smoke"))
    head = sgm.head.weight
    with seeded(0):
        batch, targets = sgm.batch(MicroBatch(0))

    losses = []
    for features, target in zip(sgm.backbone(batch).detach(), targets):
        loss = F.cross_entropy(head @ features, target)
        (gradient,) = torch.autograd.grad(loss, head)
        losses.append(loss + 0.005 * gradient.square().sum())

    with seeded(0):
        assert_close(sgm(MicroBatch(0)), torch.stack(losses).mean())
