from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fsgraph.basics.storage import load_tensors, save_tensors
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
    graph = ["--graph", "tree.csv"] if recipe == "kgtn" else []
    cli("train", recipe, "features.npz", "--scale", "smoke", *graph, "-o", "run")
    result = cli(*WITH_GRAPH, "--checkpoint", "run", "--episodes", 5, "--json")
    assert (result["gain"] is not None) == has_graph_arm

    message = cli(*WITH_GRAPH, "--checkpoint", "run", "--learner", "siamese", fails=True)
    assert f"holds a {recipe} learner" in message


def test_a_backbone_is_not_a_learner(cli, files, encoder):
    assert "a backbone and no learner" in cli(*WITH_GRAPH, "--checkpoint", encoder, fails=True)


QUICK = ["evaluate", "features.npz", "--graph", "tree.csv", "--episodes", 4]


def test_set_gives_both_arms_one_grid(cli, files):
    settings = ["--set", "lr=0.03,0.1", "--set", "strength=0,1", "--set", "with-base=true"]
    search = cli(*QUICK, "--learner", "cosine", *settings, "--json")["settings"]["search"]
    assert search["baseline"]["grid"] == {"lr": [0.03, 0.1], "with_base": [True]}
    assert search["graph"]["grid"] == search["baseline"]["grid"] | {"strength": [0, 1]}
    assert "At the edge of the grid: lr" in cli(*QUICK, "--learner", "cosine", *settings)


def test_set_reaches_a_checkpoints_adaptation(cli, files):
    cli("train", "protonet", "features.npz", "--scale", "smoke", "-o", "run")
    printed = cli(*QUICK, "--checkpoint", "run", "--set", "strength=0", "--json")
    assert printed["gain"] == {"mean": 0, "ci95": 0}


@pytest.mark.parametrize(
    ("setting", "message"),
    [("steps=1,2", "one value of steps"), ("depth=3", "Unknown setting"), ("clip=x", "clip must")],
)
def test_train_names_a_bad_setting(cli, files, setting, message):
    command = ["train", "matching", "features.npz", "-o", "run", "--set", setting]
    assert message in cli(*command, fails=True)


def test_the_table_the_predictions_and_the_mistakes_are_written(cli, files, tmp_path):
    printed = cli(*QUICK, "--latex", "t.tex", "--predictions", "p.csv", "--mistakes", 2, "--json")
    assert f"{printed['gain']['mean']:+.2f}" in (tmp_path / "t.tex").read_text()
    assert 1 <= printed["mistakes"]["graph"]["severity"] <= 2

    table = pd.read_csv("p.csv")
    assert 100 * (table.graph == table.label).mean() == pytest.approx(printed["graph"]["mean"])


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--uneven", "Set unlabelled"),
        ("--keep-unknown", "--keep-unknown needs a --graph"),
        ("--learner cosine --set strength=2", "Without a graph, strength would do nothing"),
        ("--learner sgm --set window=1,2", "Without a graph, window would do nothing"),
    ],
)
def test_a_flag_that_would_do_nothing_is_refused(cli, files, flags, message):
    assert message in cli("evaluate", "features.npz", *flags.split(), fails=True)


def test_a_trained_learner_keeps_its_name_when_it_takes_the_graph(cli, files):
    cli("train", "qiao", "features.npz", "--scale", "smoke", "-o", "run")
    result = cli(*WITH_GRAPH, "--checkpoint", "run", "--episodes", 20, "--json")
    assert result["settings"]["learner"] == "Qiao"
    assert result["gain"]["mean"] > result["gain"]["ci95"]


@pytest.mark.parametrize("recipe", ["matching", "protonet", "qiao"])
def test_a_checkpoint_is_never_tested_on_its_training_classes(cli, files, planted, recipe):
    cli("train", recipe, "features.npz", "--scale", "smoke", "-o", "run")
    command = [
        "evaluate",
        "other.npz",
        "--graph",
        "tree.csv",
        "--checkpoint",
        "run",
        "--episodes=2",
    ]

    replace(planted, split=np.where(planted.split == "base", "novel", "base")).save("other.npz")
    assert "was trained on these classes" in cli(*command, fails=True)

    replace(planted, split=None).save("other.npz")
    drawn = cli(*command, "--json")["settings"]["drawn_split"]
    assert set(drawn["novel"]) == set(planted.labels[planted.split != "base"])

    replace(planted[planted.split == "base"], split=None).save("other.npz")
    assert "not trained on, but there are 0" in cli(*command, fails=True)


def test_a_checkpoint_that_does_not_know_its_classes_needs_a_split(cli, files, planted):
    cli("train", "matching", "features.npz", "--scale", "smoke", "-o", "run")
    tensors, meta = load_tensors("run/best.safetensors", "checkpoint")
    del meta["trained_on"], meta["encoder"]
    save_tensors("old.safetensors", "checkpoint", tensors, meta)
    replace(planted, split=None).save("unsplit.npz")

    flags = ["--checkpoint", "old.safetensors", "--episodes=2"]
    cli("evaluate", "features.npz", *flags)
    assert "Give the features a split" in cli("evaluate", "unsplit.npz", *flags, fails=True)
