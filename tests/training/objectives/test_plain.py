from dataclasses import replace

import numpy as np
import pytest
import torch

from fsgraph.basics.errors import InputError
from fsgraph.basics.runtime import seeded
from fsgraph.training.objectives.contract import MicroBatch
from fsgraph.training.objectives.plain import batch_positions, one_shot_accuracy
from fsgraph.training.recipes import get_recipe
from fsgraph.training.train import make_objective

RECIPE = get_recipe("baseline++", "smoke")


def epoch_order(epoch, seed):
    """An epoch of twelve images, which is three steps of four."""
    steps = range(3 * epoch, 3 * epoch + 3)
    batches = [batch_positions(MicroBatch(step), 12, 4, seed) for step in steps]
    return np.concatenate(batches).tolist()


def test_each_epoch_shows_every_image_once_in_an_order_of_its_own():
    first = epoch_order(0, seed=0)
    second = epoch_order(1, seed=0)
    assert sorted(first) == list(range(12))
    assert sorted(second) == list(range(12))
    assert first != second
    assert first != epoch_order(0, seed=1)


def test_the_parts_of_a_step_make_up_its_batch():
    whole = batch_positions(MicroBatch(1), 20, 6, seed=0)
    parts = [batch_positions(MicroBatch(1, part, 3), 20, 6, seed=0) for part in range(3)]
    assert sorted(np.concatenate(parts)) == sorted(whole)


def test_each_image_comes_with_its_own_class(images):
    base_classes = sorted(set(images.labels[images.split == "base"]))
    shades = torch.zeros_like(images.pixels)
    for place, name in enumerate(base_classes):
        shades[images.labels == name] = place
    # The character style changes no colour, so a plain image keeps its shade.
    objective = make_objective(RECIPE.but(style="character"), replace(images, pixels=shades))

    batch, targets = objective.batch(MicroBatch(0))
    assert (255 * batch.mean((1, 2, 3))).round().tolist() == targets.tolist()


def test_each_crop_size_has_an_equal_share_of_the_run(objective_of):
    objective = objective_of(RECIPE.but(steps=6, crops=(8, 12, 16)))
    batches = [objective.batch(MicroBatch(step))[0] for step in range(6)]
    assert [batch.shape[-1] for batch in batches] == [8, 8, 12, 12, 16, 16]


def test_a_batch_larger_than_the_data_is_refused(objective_of):
    with pytest.raises(InputError, match="more than the 192 base images"):
        objective_of(RECIPE.but(batch=193))


def test_validation_is_perfect_on_separate_classes_and_chance_on_noise():
    codes = np.arange(8).repeat(50)
    labels = codes.astype(str)
    with seeded(0):
        noise = torch.randn(len(codes), 8)
    # The offset is so long on one axis that only centred features tell the classes apart.
    separate = torch.eye(8)[codes] + 0.01 * noise
    offset = torch.tensor([1e4, 0, 0, 0, 0, 0, 0, 0])
    assert one_shot_accuracy(separate + offset, labels) == 100
    assert one_shot_accuracy(noise, labels) == pytest.approx(20, abs=2)
