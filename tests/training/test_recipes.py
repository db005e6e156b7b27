"""The tests over `RECIPES` and `TRAINABLE` cover a new learner as soon as the catalog lists it."""

import importlib.util
import json
from dataclasses import replace

import pytest
import torch

from fsgraph.basics.errors import InputError
from fsgraph.basics.runtime import seeded
from fsgraph.encoders.backbones import make_backbone
from fsgraph.learners import catalog
from fsgraph.training.loop import compute_gradient, update_weights
from fsgraph.training.objectives.contract import MicroBatch
from fsgraph.training.optimizers import Schedule, make_optimizers
from fsgraph.training.recipes import RECIPES, SCALES, Recipe, choose_recipe, get_recipe
from fsgraph.training.train import make_objective


@pytest.mark.parametrize("name", RECIPES)
def test_each_paper_recipe_takes_its_first_middle_and_last_step(objective_of, name):
    batch = 4 if name == "s2m2-light" else 2  # it cuts a batch into quarters
    recipe = get_recipe(name, "paper")
    if recipe.backbone == "resnet50":
        batch = 16  # its last maps are one pixel, and a batch norm of two blows up
    recipe = recipe.but(batch=batch)
    recipe = replace(recipe, size=16, crops=(16,), episode=recipe.episode | {"queries": 1})
    objective = objective_of(recipe)
    before = [parameter.detach().clone() for parameter in objective.parameters()]

    schedule = recipe.schedule
    optimizers = make_optimizers(objective, schedule)
    for step in (0, schedule.steps // 2, schedule.steps - 1):
        compute_gradient(objective, [MicroBatch(step)], seed=0, bf16=False)
        update_weights(objective, optimizers, schedule, step)

    # Weight decay alone would move a parameter, so it must have a gradient too.
    moved = [
        parameter
        for old, parameter in zip(before, objective.parameters())
        if not torch.equal(old, parameter) and parameter.grad.any()
    ]
    assert len(moved) >= len(before) / 4
    assert all(parameter.isfinite().all() for parameter in objective.parameters())


@pytest.mark.parametrize("name", RECIPES)
def test_each_recipe_overfits_one_batch(objective_of, name):
    recipe = get_recipe(name, "smoke")
    if name == "s2m2":
        recipe = recipe.but(mixup_from=1)  # blended labels cannot be fitted exactly
    objective = objective_of(recipe)
    optimizer = torch.optim.Adam(objective.parameters(), lr=0.01)

    losses = []
    for _ in range(300):
        with seeded(0):
            loss = objective(MicroBatch(0))
        losses.append(loss.item())
        if losses[-1] < losses[0] / 5:
            break
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    assert losses[-1] < losses[0] / 5


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("name", catalog.TRAINABLE)
def test_every_trainable_learner_has_a_recipe_on_features(name, scale):
    recipe = choose_recipe(name, scale, frozen=True)
    assert recipe.name == name
    assert recipe.backbone is None


def test_a_new_learner_needs_only_its_entry(monkeypatch):
    entry = catalog.Entry("newcomer", "baselines.pairwise.Matching", recipe={"lr": 0.5, "scale": 3})
    monkeypatch.setitem(catalog.CATALOG, "newcomer", entry)
    monkeypatch.setattr(catalog, "TRAINABLE", (*catalog.TRAINABLE, "newcomer"))
    spec = importlib.util.find_spec("fsgraph.training.recipes")
    recipes = importlib.util.module_from_spec(spec)  # a second copy, which sees the new entry
    spec.loader.exec_module(recipes)

    assert "newcomer" in recipes.RECIPES
    expected = {
        "smoke": Schedule(steps=4, batch=2, lr=0.5, validations=2),
        "cpu": Schedule(steps=200, batch=8, lr=0.5, validations=5),
        "paper": Schedule(steps=10_000, batch=8, lr=0.5, validations=50),
    }
    for scale, schedule in expected.items():
        recipe = recipes.get_recipe("newcomer", scale)
        assert recipe.schedule == schedule
        assert recipe.options == {"scale": 3}


def test_a_published_recipe_takes_the_place_of_the_long_run():
    assert get_recipe("leo", "paper").schedule.steps == 100_000
    assert get_recipe("gnn-frozen", "paper").options == {"graphs": "apart", "embedding": 128}


def test_a_recipe_comes_back_from_json():
    recipe = get_recipe("s2m2", "paper")
    stored = json.dumps(recipe.to_json())
    assert Recipe.from_json(json.loads(stored)) == recipe


def test_a_change_leaves_the_named_recipe_as_it_was():
    changed = get_recipe("protonet").but(shot=5, scale=2.0)
    assert changed.episode == {"way": 16, "shot": 5, "queries": 4}
    assert changed.options == {"scale": 2.0}
    assert get_recipe("protonet").episode["shot"] == 2
    assert get_recipe("protonet").options == {"scale": 0.1}


@pytest.mark.parametrize(
    ("name", "scale", "changes", "backbone", "lr"),
    [
        ("protonet", "cpu", {}, "small-resnet", 0.004),
        ("gnn", "paper", {}, "conv4-gnn", 1e-3),
        ("gnn", "cpu", {}, "conv4", 1e-3),
        ("siamese", "cpu", {}, "conv4", 1e-3),
        ("matching", "cpu", {"lr": 0.5}, "conv4", 0.5),
        ("matching", "cpu", {"backbone": "resnet12"}, "resnet12", 3e-4),
        ("pmn", "cpu", {}, "conv4", 1e-3),
        ("maml", "cpu", {}, "pixels", 1e-3),
        ("leo", "cpu", {}, None, 3e-3),
    ],
)
def test_the_recipe_for_images(name, scale, changes, backbone, lr):
    recipe = choose_recipe(name, scale, frozen=False, **changes)
    assert recipe.backbone == backbone
    assert recipe.schedule.lr == lr


def test_a_size_is_also_the_size_of_every_crop():
    assert choose_recipe("baseline++", "cpu", frozen=False, size=32).crops == (32,)
    assert choose_recipe("baseline++", "cpu", frozen=False).crops == (48, 48, 64, 64, 80)


def test_a_size_is_also_the_size_at_test_time():
    views = choose_recipe("sgm", "paper", frozen=False, size=16).views
    (view,) = views.of(torch.zeros(1, 3, 16, 16))
    assert view.shape[-1] == 16


@pytest.mark.parametrize(("name", "size", "seen"), [("s2m2", 92, 80), ("sgm", 256, 224)])
def test_the_published_recipes_test_on_their_centre_crop(name, size, seen):
    recipe = get_recipe(name, "paper")
    images = torch.arange(float(recipe.size)).expand(1, 3, recipe.size, -1)
    (view,) = recipe.views.of(images)
    margin = (size - seen) // 2
    assert torch.allclose(view, images[..., margin:-margin, margin:-margin], atol=1e-3)


def test_the_published_rates():
    sgm = get_recipe("sgm", "paper").schedule
    epoch = sgm.steps // 90
    assert [sgm.factor(step) for step in (0, epoch - 1, epoch)] == [0.1, 0.1, 1]
    omniglot = get_recipe("gnn-omniglot", "paper").schedule
    assert [omniglot.factor(step) for step in (9999, 10_000, 30_000)] == [1, 0.5, 0.125]


@pytest.mark.parametrize("name", ["s2m2", "gnn"])
def test_the_published_backbones_have_dropout(name):
    backbone = make_backbone(get_recipe(name, "paper").backbone).train()
    images = torch.rand(2, 3, 16, 16)
    with torch.no_grad():
        assert not torch.equal(backbone(images), backbone(images))


def test_only_the_gnn_buys_labels(planted):
    assert choose_recipe("gnn", "cpu", frozen=True, buy="random").options["buy"] == "random"
    with pytest.raises(InputError, match="Unknown setting 'buy'"):
        make_objective(choose_recipe("matching", "smoke", frozen=True, buy="random"), planted)


def test_an_unknown_name_or_scale_lists_the_choices():
    with pytest.raises(InputError, match=r"Unknown recipe 'centroid'.*s2m2.*label-gnn"):
        get_recipe("centroid")
    with pytest.raises(InputError, match="smoke, cpu, gpu, paper"):
        get_recipe("leo", "huge")


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("sgm", "scale=4"),
        ("rotation", "scale=4"),
        ("ktch", "scale=4"),
        ("baseline++", "shot=5"),
        ("baseline++", "halve_every=10"),
        ("protonet", "crops=16,32"),
        ("relation-omniglot", "warm=false"),
        ("leo", "size=32"),
        ("leo", "bf16=false"),
        ("maml-frozen", "filters=8"),
    ],
)
def test_a_setting_that_would_do_nothing_is_refused(cli, tmp_path, name, setting):
    data = tmp_path / ("images" if get_recipe(name).backbone else "features.npz")
    command = ["train", name, data, "--set", setting, "--dry-run", "-o", tmp_path / "run"]
    assert f"Leave out {setting.partition('=')[0]}." in cli(*command, fails=True)


def test_a_size_leaves_the_crops_that_are_given():
    recipe = choose_recipe("baseline++", "cpu", frozen=False, size=32, crops=(16, 32))
    assert recipe.crops == (16, 32)
