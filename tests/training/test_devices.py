"""No GPU is needed to find a tensor that is made on the wrong device.

With `meta` as torch's default device and the data on the CPU, a tensor that was made without saying
where lands on `meta`. The computation then fails as it would with the data on a GPU and the default
on the CPU.
"""

import pytest
import torch

from fsgraph.training.objectives.contract import MicroBatch
from fsgraph.training.recipes import RECIPES, get_recipe
from fsgraph.training.train import PRETRAINING

LAST_STEP = MicroBatch(step=3)  # of a smoke run, so that S2M2_R has come to mixup


@pytest.mark.parametrize("name", RECIPES)
def test_objectives_follow_their_weights(objective_of, name):
    objective = objective_of(get_recipe(name, "smoke"))
    with torch.device("meta"):
        loss = objective(LAST_STEP)
    assert loss.isfinite().item()


@pytest.mark.parametrize("name", PRETRAINING)
def test_pixels_on_the_cpu_reach_weights_elsewhere(objective_of, name):
    objective = objective_of(get_recipe(name, "smoke")).to("meta")
    assert objective(LAST_STEP).is_meta
