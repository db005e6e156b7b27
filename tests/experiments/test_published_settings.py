"""What the experiments run at paper scale, against the papers and their authors' code."""

import pytest
import torch
from torch import nn

from fsgraph import LabelGraph
from fsgraph.data.benchmarks import _OMNIGLOT_CLASSES
from fsgraph.encoders.backbones import make_backbone
from fsgraph.experiments.catalog import outline_of
from fsgraph.experiments.running.bench import Bench
from fsgraph.experiments.running.networks import Training, shared_features
from fsgraph.experiments.running.stages import Runner, replace_calls, stages_in
from fsgraph.experiments.running.tuning import Method
from fsgraph.experiments.shen.methods import as_published
from fsgraph.experiments.shen.synthetic import published_classifier
from fsgraph.learners.catalog import CATALOG, make_learner
from fsgraph.learners.regularized.leo import ENCODER_PENALTY, INNER_STEPS, L2_PENALTY
from fsgraph.learners.regularized.protonet import ProtoNet
from fsgraph.learners.regularized.sgm import MOMENTUM
from fsgraph.training.objectives.s2m2 import Mixup
from fsgraph.training.objectives.sgm import _PENALTY_WEIGHT

PAPER = Bench(scale="paper")
GRAPH_SETTINGS = {"form": "joint", "p": 1, "q": 1, "strength": {1: 5, 2: 3, 5: 1}}
LEO = {"backbone": None, "optimizer": "adam", "batch": 12, "clip": 0.1}
GNN = {"backbone": "conv4-gnn", "graphs": "apart", "queries": 1, "way": 5}
RUNS = [
    ("table2", "mini-imagenet-s2m2", {"crops": (80,), "optimizer": "adam", "name": "s2m2"}),
    ("table2", "mini-imagenet-protonet", {"backbone": "resnet18", "shot": 1, "steps": 60_000}),
    ("table2", "mini-imagenet-protonet-5shot", {"shot": 5, "steps": 40_000}),
    ("table2", "leo-1shot", LEO | {"lr": 2.7e-4, "shot": 1}),
    ("table2", "leo-5shot", LEO | {"lr": 4.1e-4, "shot": 5}),
    ("table3", "imagenet-fs-sgm", {"backbone": "resnet50", "optimizer": "sgd", "batch": 256}),
    ("table3", "imagenet-fs-sgm", {"lr": 0.1, "weight_decay": 5e-4, "decay": "thirds"}),
    ("gnn", "omniglot-gnn-5way-1shot", {"size": 28, "graphs": "apart", "queries": 1}),
    ("gnn", "mini-imagenet-gnn-5way-1shot", GNN),
    ("gnn", "mini-imagenet-gnn-5way-1shot-4u", GNN | {"unlabelled": 4}),
    ("gnn", "mini-imagenet-gnn-5way-2shot-3u", GNN | {"unlabelled": 3, "shot": 2}),
    ("gnn", "mini-imagenet-gnn-5way-1shot-4u-buy=learned", GNN | {"buy": "learned"}),
]


def recipes_of(experiment):
    stages = stages_in(outline_of(experiment, PAPER))
    return {stage.name: stage.recipe for stage in stages if isinstance(stage, Training)}


def learner_of(experiment, run, dim):
    recipe = recipes_of(experiment)[run]
    return CATALOG[recipe.name].make(dim, **recipe.options)


def assert_has(settings, published):
    assert {name: settings[name] for name in published} == published


def widths(module):
    return [layer.out_features for layer in module.modules() if isinstance(layer, nn.Linear)]


@pytest.mark.parametrize(("experiment", "run", "published"), RUNS)
def test_a_training_run(experiment, run, published):
    recipe = recipes_of(experiment)[run]
    assert_has(vars(recipe) | vars(recipe.schedule) | recipe.episode | recipe.options, published)


def test_s2m2_has_640_features_and_blends_by_beta_2_2():
    with torch.device("meta"):
        assert make_backbone(recipes_of("table2")["mini-imagenet-s2m2"].backbone).dim == 640
    with torch.random.fork_rng():
        torch.manual_seed(0)
        shares = torch.tensor([Mixup.draw(3).share for _ in range(3000)])
    assert shares.var().item() == pytest.approx(1 / 20, rel=0.1)


@pytest.mark.parametrize(("shot", "kl", "orthogonality"), [(1, 0.756, 0.188), (5, 0.466, 0.0015)])
def test_leo(shot, kl, orthogonality):
    leo = learner_of("table2", f"leo-{shot}shot", dim=640)
    assert (leo.kl, leo.orthogonality, leo.dropout.p, INNER_STEPS) == (kl, orthogonality, 0.3, 5)
    assert 0 < L2_PENALTY < ENCODER_PENALTY < orthogonality / 100
    assert widths(leo.encoder) == [64]
    assert widths(leo.relation) == [128, 128, 128]
    assert widths(leo.decoder) == [2 * 640]


def test_the_gnn():
    gnn = learner_of("gnn", "mini-imagenet-gnn-5way-1shot", dim=128)
    assert [layer.theta.out_features for layer in gnn.layers] == [48, 48, 5]
    assert [widths(layer.kernel) for layer in gnn.layers] == [[192, 192, 96, 96, 1]] * 3
    assert not gnn.warm
    assert not gnn.uniform


def test_omniglot_has_1200_characters_to_learn_from_and_423_to_test_on():
    base, validation, novel = _OMNIGLOT_CLASSES
    assert (base + validation, novel) == (1200, 423)


def test_the_gnns_experiment_trains_no_other_papers_backbone():
    backbones = {recipe.backbone for recipe in recipes_of("gnn").values()}
    assert backbones == {"conv4", "conv4-gnn", None}


def test_fine_tuning():
    preset = vars(make_learner("cosine", "paper"))
    assert_has(preset, GRAPH_SETTINGS | {"temperature": 2, "scale": 2, "momentum": 0.9})
    assert_has(preset, {"batch": 4, "steps": 100, "weight_decay": 0.001})
    assert preset["lr"] == pytest.approx(0.01 * (1 - 0.9))  # the rate, after its dampening


def test_the_synthetic_study():
    published = GRAPH_SETTINGS | {"temperature": 2, "lr": 0.1, "steps": 100, "momentum": 0}
    assert_has(vars(published_classifier()), published)


@pytest.mark.parametrize(("experiment", "rows"), [("table3", 3), ("table6", 5)])
def test_sgm(experiment, rows):
    methods = []

    def visit(call):
        if call.function is Method and call.inputs[0][0].endswith("as published"):
            methods.append(call.inputs[0])
        replace_calls(call.inputs, visit)

    replace_calls(outline_of(experiment, PAPER), visit)
    assert len(methods) == rows
    for _name, _features, make, grid in methods:
        assert grid == {}
        assert_has(vars(make()), {"steps": 10_000, "batch": 256, "lr": 0.01, "weight_decay": 0.005})
        assert_has(vars(make()), {"normalize": False, "scale": 1, "strength": {1: 5, 2: 3, 5: 1}})
    assert (MOMENTUM, _PENALTY_WEIGHT) == (0.9, 0.005)


def test_protonets_strength_weighs_one_mean_against_the_other(tmp_path):
    bench = Bench(scale="smoke", work=tmp_path)
    features = Runner(bench).fill(shared_features(bench))
    method = as_published(Method("ProtoNet", features, ProtoNet(4).adapted, {}), shot=1)
    (strength,) = method.grid["strength"]
    nodes = len(LabelGraph.wordnet(features.classes).nodes)
    assert strength * nodes / 5 == pytest.approx(5)
    assert method.grid["scale"] == [1]
