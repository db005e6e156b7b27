"""What only a GPU can show. The learners' agreement with a CPU is in the conformance suite."""

import warnings

import pytest
import torch
from safetensors.torch import load_file
from torch.testing import assert_close

from fsgraph import GraphLoss
from fsgraph.basics.clock import OutOfTime, time_limit
from fsgraph.basics.runtime import seeded
from fsgraph.graphs.context import context_matrix
from fsgraph.graphs.walks import Edges, Walker
from fsgraph.training.recipes import RECIPES, get_recipe
from fsgraph.training.train import train

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def final_tensors(recipe, data, folder, **options):
    train(recipe, data, folder, resume=True, device="cuda", **options)
    return load_file(folder / "last.safetensors")


def assert_resumes_to_the_same_bits(recipe, data, tmp_path, **options):
    with warnings.catch_warnings():
        warnings.filterwarnings("error", ".*deterministic")
        whole = final_tensors(recipe, data, tmp_path / "whole", **options)
    with time_limit(0), pytest.raises(OutOfTime):
        final_tensors(recipe, data, tmp_path / "stopped", **options)
    resumed = final_tensors(recipe, data, tmp_path / "stopped", **options)
    assert_close(resumed, whole, atol=0, rtol=0)


def test_an_experiment_is_planned_and_resumed(cli, tmp_path):
    command = ["reproduce", "table6", "--scale", "smoke", "--only", "SGM", "-o", tmp_path]
    assert "?" not in cli(*command, "--dry-run")
    whole = cli(*command, "--work", tmp_path / "whole")
    while "Stopped in time" in (
        printed := cli(*command, "--work", tmp_path / "parts", "--minutes", 0)
    ):
        pass
    assert printed == whole


@pytest.mark.parametrize("name", RECIPES)
def test_a_resumed_run_equals_an_unbroken_one(images, planted, tree, tmp_path, name):
    recipe = get_recipe(name, "smoke")
    data = images if recipe.backbone else planted
    graph = tree.select(planted.classes) if name in ("kgtn", "label-gnn") else None
    assert_resumes_to_the_same_bits(recipe, data, tmp_path, graph=graph)


@pytest.mark.parametrize("name", ["s2m2", "sgm", "protonet", "gnn", "gnn-omniglot"])
def test_the_published_networks_resume_to_the_same_bits(images, tmp_path, name):
    recipe = get_recipe(name, "paper").but(steps=3, validations=1, batch=4, queries=1)
    assert_resumes_to_the_same_bits(recipe.but(views=None), images, tmp_path)


def test_a_compiled_run_resumes_to_the_same_bits(images, tmp_path):
    recipe = get_recipe("rotation", "smoke").but(compiled=True)
    assert_resumes_to_the_same_bits(recipe, images, tmp_path)


def test_images_that_stay_on_the_host_train_the_same_weights(images, tmp_path, monkeypatch):
    recipe = get_recipe("rotation", "smoke")
    on_the_gpu = final_tensors(recipe, images, tmp_path / "gpu")
    monkeypatch.setattr("fsgraph.data.images.RESIDENT_SHARE", 0)
    assert_close(final_tensors(recipe, images, tmp_path / "host"), on_the_gpu, atol=0, rtol=0)


def test_a_run_under_torchrun_equals_one_without(cli, torchrun, toy_benchmark, tmp_path):
    command = ["train", "rotation", toy_benchmark, "--scale", "smoke"]
    torchrun(1, *command, "-o", tmp_path / "joined")
    cli(*command, "-o", tmp_path / "alone")
    joined = load_file(tmp_path / "joined/last.safetensors")
    assert_close(joined, load_file(tmp_path / "alone/last.safetensors"), atol=0, rtol=0)


def test_a_seed_holds_on_the_gpu_and_leaves_no_trace():
    outside = torch.cuda.get_rng_state()
    draws = []
    for seed in (1, 1, 2):
        with seeded(seed):
            draws.append(torch.rand((), device="cuda").item())
    assert draws[0] == draws[1] != draws[2]
    assert torch.equal(torch.cuda.get_rng_state(), outside)


@pytest.mark.parametrize("estimator", ["exact", "sampled"])
def test_the_graph_loss_is_that_of_the_cpu(planted, tree, estimator):
    weights = planted.features[:48]
    losses = []
    for device in ("cpu", "cuda"):
        loss = GraphLoss(tree, classes=planted.classes, dim=32, estimator=estimator)
        losses.append(loss.to(device)(weights.to(device)).item())
    assert losses[0] == pytest.approx(losses[1], rel=1e-4)


def test_biased_walks_visit_what_the_context_matrix_says(tree):
    edges = Edges(tree.taxonomy, torch.device("cuda"))
    starts = torch.zeros(100_000, dtype=torch.long, device="cuda")
    generator = torch.Generator("cuda").manual_seed(0)
    visits = Walker(edges, p=0.5, q=2.0)(starts, 4, generator)[:, 1:].flatten()

    counts = visits[visits != 0].bincount(minlength=edges.size)
    expected = context_matrix(edges, window=3, p=0.5, q=2.0)[0]
    assert_close(counts / counts.sum(), expected, atol=0.01, rtol=0)
