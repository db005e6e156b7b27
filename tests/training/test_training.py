import os
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from fsgraph.basics.runtime import seeded
from fsgraph.data.synthetic import toy_images
from fsgraph.encoders.backbones import BACKBONES, make_backbone
from fsgraph.training.loop import Turn
from fsgraph.training.optimizers import make_optimizers
from fsgraph.training.recipes import RECIPES, get_recipe
from fsgraph.training.train import load_trained, make_objective, train

IMAGES = toy_images()
COMMAND = ["-m", "fsgraph", "train", "s2m2", "--scale", "smoke"]


def weights(run):
    return load_file(run / "last.safetensors")


@pytest.mark.parametrize("name", BACKBONES)
def test_backbones_have_their_published_widths(name):
    width = {
        "conv4": 64,
        "conv4-wide": 256,
        "resnet12": 640,
        "resnet50": 2048,
        "wrn28-10": 640,
    }.get(name, 512)
    assert make_backbone(name)(torch.rand(2, 3, 32, 32)).shape == (2, width)


@pytest.mark.parametrize("name", RECIPES)
def test_each_paper_recipe_takes_a_real_step(planted, tree, name):
    recipe = get_recipe(name, "paper").but(batch=2, crops=(16,), queries=1)
    objective = make_objective(
        recipe, IMAGES if recipe.backbone else planted, tree.select(planted.classes)
    )
    before = [p.detach().clone() for p in objective.parameters()]
    with seeded(0):
        objective(Turn(recipe.schedule.steps - 1)).backward()
    for optimizer in make_optimizers(objective, recipe.schedule):
        optimizer.step()
    moved = [not torch.equal(a, b) for a, b in zip(before, objective.parameters())]
    assert sum(moved) >= len(moved) / 4 and all(p.isfinite().all() for p in objective.parameters())


@pytest.mark.parametrize("name", RECIPES)
def test_each_recipe_overfits_one_batch(planted, tree, name):
    recipe = get_recipe(name, "smoke")
    recipe = (
        recipe.but(mixup_from=1) if name == "s2m2" else recipe
    )  # blended labels cannot be fitted exactly
    objective = make_objective(
        recipe, IMAGES if recipe.backbone else planted, tree.select(planted.classes)
    )
    optimizer, losses = torch.optim.Adam(objective.parameters(), 0.01), []
    while len(losses) < 300 and (not losses or losses[-1] > losses[0] / 5):
        with seeded(0):
            loss = objective(Turn(0))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    assert losses[-1] <= losses[0] / 5


@pytest.mark.parametrize("name", ["baseline++", "protonet"])
def test_novel_images_and_test_images_change_nothing(tmp_path, name):
    unseen = torch.from_numpy(
        (IMAGES.split == "novel") | ((IMAGES.split == "base") & (IMAGES.role == "test"))
    )
    blanked = replace(IMAGES, pixels=IMAGES.pixels * ~unseen[:, None, None, None])
    a, b = (
        load_file(train(get_recipe(name, "smoke"), x, tmp_path / str(i)))
        for i, x in enumerate((IMAGES, blanked))
    )
    assert all(torch.equal(a[key], b[key]) for key in a)


def test_a_killed_run_resumes_to_the_same_weights(toy_benchmark, tmp_path):
    def start(run, *more):
        return subprocess.Popen(
            [sys.executable, *COMMAND, toy_benchmark, "--steps", "40", "-o", run, *more]
        )

    killed = start(tmp_path / "b")
    while not (tmp_path / "b/last.safetensors").exists() and killed.poll() is None:
        time.sleep(0.01)
    killed.kill()
    assert (
        killed.wait() == -signal.SIGKILL
        and load_trained(tmp_path / "b/last.safetensors").log[-1]["step"] == 20
    )
    assert start(tmp_path / "b", "--resume").wait() == start(tmp_path / "a").wait() == 0
    whole, resumed = weights(tmp_path / "a"), weights(tmp_path / "b")
    assert whole.keys() == resumed.keys() and all(
        torch.equal(whole[key], resumed[key]) for key in whole
    )


def test_two_processes_equal_one(toy_benchmark, tmp_path):
    torchrun = [
        "-m",
        "torch.distributed.run",
        "--standalone",
        "--local-addr",
        "127.0.0.1",
        "--nproc-per-node",
        "2",
    ]
    env = os.environ | {"OMP_NUM_THREADS": "1"}
    for run, front, more in (("two", torchrun, []), ("one", [], ["--parts", "2"])):
        command = [sys.executable, *front, *COMMAND, toy_benchmark, "-o", tmp_path / run, *more]
        subprocess.run(command, check=True, env=env, timeout=300)
    one, two = weights(tmp_path / "one"), weights(tmp_path / "two")
    learned = [key for key in one if key.endswith(("weight", "bias"))]
    assert learned and all(torch.allclose(one[key], two[key], atol=1e-6) for key in learned)


def test_a_run_is_not_overwritten_or_resumed_with_other_settings(cli, toy_benchmark, tmp_path):
    command = ["train", "sgm", toy_benchmark, "--scale", "smoke", "-o", tmp_path / "run"]
    assert "on validation classes" in cli(*command)
    assert {"metrics.csv", "curve.png", "best.safetensors"} <= set(os.listdir(tmp_path / "run"))
    assert "--resume" in cli(*command, fails=True)
    assert "other settings" in cli(*command, "--resume", "--lr", "0.5", fails=True)
