"""No GPU is needed to find a tensor that is made on the wrong device.

With `meta` as torch's default device and the data on the CPU, a tensor that was made without saying where lands on
`meta`, and the computation fails as it would with data on a GPU and the default on the CPU.
"""

import pytest
import torch

from fsgraph.data.synthetic import toy_images
from fsgraph.training.loop import Turn
from fsgraph.training.recipes import RECIPES, get_recipe
from fsgraph.training.train import make_objective


@pytest.mark.parametrize("name", RECIPES)
def test_objectives_follow_their_weights(planted, tree, name):
    recipe = get_recipe(name, "smoke")
    objective = make_objective(
        recipe, toy_images() if recipe.backbone else planted, tree.select(planted.classes)
    )
    with torch.device("meta"):
        loss = objective(Turn(3))
    assert loss.isfinite().item()


@pytest.mark.parametrize("name", ["baseline++", "s2m2", "sgm"])
def test_pixels_on_the_cpu_reach_weights_elsewhere(name):
    objective = make_objective(get_recipe(name, "smoke"), toy_images()).to("meta")
    assert objective(Turn(3)).is_meta
