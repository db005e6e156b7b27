"""No GPU is needed to find a tensor that is made on the wrong device.

With `meta` as torch's default device and the data on the CPU, a tensor that was made without saying where lands on
`meta`, and the computation fails as it would with data on a GPU and the default on the CPU.
"""

from copy import deepcopy

import pytest
import torch
from test_learners import ALL, draw

from fsgraph import GraphLoss, evaluate
from fsgraph.data.features import part
from fsgraph.data.synthetic import toy_images
from fsgraph.training.loop import Turn
from fsgraph.training.recipes import RECIPES, get_recipe
from fsgraph.training.train import make_objective


@pytest.mark.parametrize("name", ALL)
def test_learners_follow_their_data(planted, tree, name):
    base, graph, episodes = (
        part(planted, "base"),
        tree.select(planted.classes),
        draw(planted, shot=1, unlabelled=1),
    )
    scores = []
    for default in ("cpu", "meta"):
        learner = deepcopy(ALL[name])
        with torch.device(default), torch.no_grad():
            learner.prepare(base, graph)
            scores.append(learner(episodes))
    assert torch.equal(*scores)


@pytest.mark.parametrize("name", RECIPES)
def test_objectives_follow_their_weights(planted, tree, name):
    recipe = get_recipe(name, "smoke")
    objective = make_objective(recipe, toy_images() if recipe.backbone else planted, tree.select(planted.classes))
    with torch.device("meta"):
        loss = objective(Turn(3))
    assert loss.isfinite().item()


@pytest.mark.parametrize("name", ["baseline++", "s2m2", "sgm"])
def test_pixels_on_the_cpu_reach_weights_elsewhere(name):
    objective = make_objective(get_recipe(name, "smoke"), toy_images()).to("meta")
    assert objective(Turn(3)).is_meta


def test_the_graph_loss_moves_with_its_module(tree):
    assert GraphLoss(tree, classes=["c00"], dim=4).to("meta")(torch.zeros(2, 1, 4, device="meta")).is_meta


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("name", ALL)
def test_a_gpu_agrees_with_the_cpu(planted, tree, name):
    task = {"learner": ALL[name], "graph": tree, "episodes": 10, "unlabelled": 1}
    assert abs(evaluate(planted, **task, device="cuda").compare(evaluate(planted, **task, device="cpu")).mean) < 1
