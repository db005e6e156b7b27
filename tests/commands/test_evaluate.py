import pytest

from fsgraph.cli import main

WITH_GRAPH = ["evaluate", "features.npz", "--graph", "tree.csv"]


def test_with_no_file_it_runs_on_the_synthetic_tree(cli):
    result = cli("evaluate", "--json")
    assert result["gain"]["mean"] > result["gain"]["ci95"]
    assert result["shuffled_gain"]["mean"] < 0.5


def test_the_flags_reach_the_evaluator(cli, files):
    counts = {"way": 6, "shot": 2, "queries": 3, "episodes": 4, "seed": 7, "unlabelled": 1}
    flags = [f"--{name}={count}" for name, count in counts.items()]
    result = cli(*WITH_GRAPH, *flags, "--top-k=5", "--uneven", "--split=val", "--json")

    expected = counts | {"top_k": 5, "uneven": True, "split": "val", "learner": "prior"}
    assert {name: result["settings"][name] for name in expected} == expected


def test_an_arm_that_a_learner_lacks_is_null(cli, files):
    result = cli(*WITH_GRAPH, "--learner", "centroid", "--json")
    assert result["graph"] is None
    assert result["gain"] is None
    assert result["shuffled_gain"] is None
    assert result["baseline"]["mean"] > 40


@pytest.mark.parametrize(
    ("flags", "reason"),
    [("", "No --graph given"), ("--graph tree.csv", "does not use the graph")],
)
def test_a_missing_arm_is_explained(files, capsys, flags, reason):
    assert main(f"evaluate features.npz --learner centroid --episodes 2 {flags}".split()) == 0
    assert reason in capsys.readouterr().err


def test_the_paper_preset_runs(cli, files):
    result = cli(*WITH_GRAPH, "--preset", "paper", "--episodes", 5, "--json")
    assert result["settings"]["preset"] == "paper"
    assert result["settings"]["learner"] == "cosine"
    assert result["graph"]["mean"] > 30


@pytest.mark.parametrize(
    ("recipe", "has_graph_arm"), [("leo", True), ("protonet", True), ("kgtn", True), ("gnn", False)]
)
def test_a_trained_learner_is_evaluated_from_its_checkpoint(cli, files, recipe, has_graph_arm):
    cli("train", recipe, "features.npz", "--scale", "smoke", "--graph", "tree.csv", "-o", "run")
    result = cli(*WITH_GRAPH, "--checkpoint", "run", "--episodes", 5, "--json")
    assert (result["gain"] is not None) == has_graph_arm

    message = cli(*WITH_GRAPH, "--checkpoint", "run", "--learner", "siamese", fails=True)
    assert f"holds a {recipe} learner" in message


def test_a_backbone_is_not_a_learner(cli, files, encoder):
    assert "a backbone and no learner" in cli(*WITH_GRAPH, "--checkpoint", encoder, fails=True)
