import math

import pytest
import scipy.stats
import torch
from torch.nn import functional as F
from torch.testing import assert_close

from fsgraph.basics.runtime import seeded
from fsgraph.training.objectives.contract import MicroBatch
from fsgraph.training.objectives.s2m2 import Mixup
from fsgraph.training.recipes import get_recipe

STAGES = 4  # of the smoke recipe's backbone
TARGETS = torch.tensor([0, 3, 5])
PARTNERS = [2, 0, 1]


@pytest.fixture
def s2m2(objective_of):
    """Mixup starts at step 2 of 4. In evaluation mode, the images of a batch do not interact."""
    objective = objective_of(get_recipe("s2m2", "smoke").but(mixup_from=0.5))
    with torch.no_grad():
        for step in range(20):  # so that batch norm's statistics are those of the images
            objective.backbone(objective.batch(MicroBatch(step % 4))[0])
    return objective.eval().requires_grad_(False)


@pytest.fixture
def pictures(images):
    """Three images of three classes."""
    return images.pixels[[0, 100, 200]] / 255


def class_loss(s2m2, features, targets):
    return F.cross_entropy(s2m2.logits(features), targets)


def stage_inputs(backbone, compute):
    """What each stage of the backbone is given while `compute` runs."""
    seen = []

    def record(stage, inputs):
        seen.append(inputs[0].clone())

    hooks = [stage.register_forward_pre_hook(record) for stage in backbone.stages]
    compute()
    for hook in hooks:
        hook.remove()
    return seen


def test_the_mixed_loss_by_hand():
    probabilities = torch.tensor([[0.5, 0.3, 0.2], [0.1, 0.6, 0.3], [0.25, 0.05, 0.7]])
    own = math.log(0.5) + math.log(0.6) + math.log(0.7)
    partners = math.log(0.2) + math.log(0.1) + math.log(0.05)
    loss = Mixup(share=0.8, depth=0).loss(probabilities.log(), torch.tensor([0, 1, 2]))
    assert loss.item() == pytest.approx(-(0.8 * own + 0.2 * partners) / 3)


def test_mixup_of_the_pixels_is_the_loss_of_blended_images_and_labels(s2m2, pictures):
    blended_pictures = 0.7 * pictures + 0.3 * pictures[PARTNERS]
    labels = F.one_hot(TARGETS, s2m2.head.out_features)
    blended_labels = 0.7 * labels + 0.3 * labels[PARTNERS]

    expected = class_loss(s2m2, s2m2.backbone(blended_pictures), blended_labels)
    assert_close(s2m2.mixup_loss(pictures, TARGETS, Mixup(0.7, depth=0)), expected)


@pytest.mark.parametrize("depth", range(STAGES))
@pytest.mark.parametrize("share", [0.0, 1.0])
def test_at_either_end_mixup_is_the_plain_loss(s2m2, pictures, share, depth):
    # With a share of 0, each image is wholly its partner, and must get its partner's label too.
    plain = class_loss(s2m2, s2m2.backbone(pictures), TARGETS)
    assert_close(s2m2.mixup_loss(pictures, TARGETS, Mixup(share, depth)), plain)


@pytest.mark.parametrize("depth", range(STAGES))
def test_mixup_blends_the_input_of_one_stage_and_no_other(s2m2, pictures, depth):
    backbone = s2m2.backbone
    plain = stage_inputs(backbone, lambda: backbone(pictures))
    mixed = stage_inputs(backbone, lambda: s2m2.mixup_loss(pictures, TARGETS, Mixup(0.7, depth)))

    assert_close(mixed[:depth], plain[:depth])
    assert_close(mixed[depth], 0.7 * plain[depth] + 0.3 * plain[depth][PARTNERS])
    for later in range(depth + 1, STAGES):
        assert_close(mixed[later], backbone.stages[later - 1](mixed[later - 1]))


def test_the_share_is_beta_2_2_and_the_depth_is_any_stage():
    with seeded(0):
        draws = [Mixup.draw(STAGES) for _ in range(2000)]
    shares = [mixup.share for mixup in draws]
    assert scipy.stats.kstest(shares, scipy.stats.beta(2, 2).cdf).pvalue > 0.01
    assert {mixup.depth for mixup in draws} == set(range(STAGES))


def test_the_rotation_loss_one_angle_at_a_time(s2m2, pictures):
    losses = []
    for turns in range(4):
        features = s2m2.backbone(pictures)
        losses.append(class_loss(s2m2, features, TARGETS))
        losses.append(F.cross_entropy(s2m2.angle(features), torch.full((3,), turns)))
        pictures = pictures.mT.flip(2)  # a quarter turn to the left; four bring it back
    assert_close(s2m2.rotation_loss(pictures, TARGETS), torch.stack(losses).mean())


def test_before_its_phase_there_is_no_mixup(s2m2):
    with seeded(0):
        expected = s2m2.rotation_loss(*s2m2.batch(MicroBatch(1)))
    with seeded(0):
        assert_close(s2m2(MicroBatch(1)), expected)


def test_in_its_phase_mixup_is_added_to_the_rotation_of_a_quarter(s2m2):
    with seeded(0):
        batch, targets = s2m2.batch(MicroBatch(2))
        mixup_loss = s2m2.mixup_loss(batch, targets, Mixup.draw(STAGES))
    rotation_loss = s2m2.rotation_loss(batch[::4], targets[::4])
    with seeded(0):
        assert_close(s2m2(MicroBatch(2)), mixup_loss + rotation_loss)
