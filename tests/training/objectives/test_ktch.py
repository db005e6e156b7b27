import numpy as np
import torch

from fsgraph import LabelGraph, get_recipe, load_trained, train
from fsgraph.basics.runtime import seeded
from fsgraph.cli import main
from fsgraph.graphs.superclasses import superclasses
from fsgraph.training.objectives.contract import MicroBatch
from fsgraph.training.train import make_objective

RECIPE = get_recipe("ktch", "smoke")


def test_the_arms_start_alike_and_see_the_same_batches(images):
    plain = make_objective(RECIPE, images)
    with_graph = make_objective(RECIPE, images, LabelGraph.wordnet(images.labels))
    for name, weights in plain.named_parameters():
        assert torch.equal(weights, with_graph.get_parameter(name))

    for answer in with_graph.levels.answers:  # so that each level guesses evenly
        torch.nn.init.zeros_(answer.weight)
        torch.nn.init.zeros_(answer.bias)
    losses = []
    for objective in (plain, with_graph):
        with seeded(0):
            losses.append(objective(MicroBatch(0)).item())
    guessing = sum(np.log(answer.out_features) for answer in with_graph.levels.answers)
    assert np.isclose(losses[1] - losses[0], guessing, atol=1e-4)


def test_each_base_class_has_its_own_superclasses(images):
    graph = LabelGraph.wordnet(images.labels)
    objective = make_objective(RECIPE, images, graph)
    classes = sorted(set(images.labels))
    groups_of = dict(zip(classes, superclasses(graph, classes).tolist()))
    expected = [groups_of[label] for label in images.labels[objective.rows]]
    assert objective.groups[objective.targets].tolist() == expected


def test_the_graph_changes_the_backbone_and_gives_no_warning(images, tmp_path, recwarn):
    graph = LabelGraph.wordnet(images.labels)
    plain = load_trained(train(RECIPE, images, tmp_path / "plain")).backbone
    shaped = load_trained(train(RECIPE, images, tmp_path / "shaped", graph=graph)).backbone
    assert not torch.equal(next(plain.parameters()), next(shaped.parameters()))
    assert not [warning for warning in recwarn if "label graph" in str(warning.message)]


def test_the_trees_of_a_forest_are_its_coarsest_groups():
    forest = LabelGraph.from_edges((f"root {leaf % 2}", f"leaf {leaf}") for leaf in range(12))
    coarsest = superclasses(forest, [f"leaf {leaf}" for leaf in range(12)])[:, -1]
    assert len(set(coarsest[::2])) == len(set(coarsest[1::2])) == 1
    assert coarsest[0] != coarsest[1]


def test_the_command_says_that_with_no_graph_it_is_the_baseline(toy_benchmark, tmp_path, capsys):
    command = ["train", "ktch", str(toy_benchmark), "--scale", "smoke", "-o"]
    assert main([*command, str(tmp_path / "plain")]) == 0
    assert "plain classification" in capsys.readouterr().err
    assert main([*command, str(tmp_path / "shaped"), "--graph", "wordnet"]) == 0
    assert "plain classification" not in capsys.readouterr().err
