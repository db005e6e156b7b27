import csv
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from fsgraph import FeatureSet
from fsgraph.data.synthetic import toy_images
from fsgraph.encoders import embedding
from fsgraph.training.recipes import get_recipe
from fsgraph.training.train import train


@pytest.fixture
def files(planted, tree, tmp_path, write, monkeypatch):
    """features.npz and tree.csv, in the working folder."""
    monkeypatch.chdir(tmp_path)
    planted.save("features.npz")
    write("tree.csv", "parent,child\n" + "".join(f"{a},{b}\n" for a, b in tree.edges))


@pytest.fixture
def encoder(tmp_path):
    return train(get_recipe("baseline++", "smoke"), toy_images(), tmp_path / "run")


def test_help_does_not_load_torch():
    script = "import sys, fsgraph.cli; fsgraph.cli.make_parser(); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_evaluate_with_no_file_runs_on_the_synthetic_tree(cli):
    result = cli("evaluate", "--json")
    assert result["gain"]["mean"] > result["gain"]["ci95"] and result["shuffled_gain"]["mean"] < 0.5


def test_an_arm_that_a_learner_lacks_is_null(cli, files):
    result = cli(
        "evaluate", "features.npz", "--graph", "tree.csv", "--learner", "centroid", "--json"
    )
    assert (
        result["graph"] is result["gain"] is result["shuffled_gain"] is None
        and result["baseline"]["mean"] > 40
    )


def test_the_paper_preset_runs(cli, files):
    result = cli(
        "evaluate",
        "features.npz",
        "--graph",
        "tree.csv",
        "--preset",
        "paper",
        "--episodes",
        5,
        "--json",
    )
    assert result["settings"]["preset"] == "paper" and result["graph"]["mean"] > 30


@pytest.mark.parametrize("recipe", ["leo", "protonet", "kgtn", "gnn"])
def test_a_trained_learner_is_evaluated_from_its_checkpoint(cli, files, recipe):
    cli("train", recipe, "features.npz", "--scale", "smoke", "--graph", "tree.csv", "-o", "run")
    result = cli(
        "evaluate",
        "features.npz",
        "--checkpoint",
        "run",
        "--graph",
        "tree.csv",
        "--episodes",
        5,
        "--json",
    )
    assert (result["gain"] is None) == (recipe == "gnn")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("evaluate tree.csv", "not a readable .npz"),
        ("evaluate features.npz --graph lost.csv", "no file at lost.csv"),
        ("evaluate features.npz --episodes 0", "episodes must be"),
        ("fit features.npz --graph wordnet -o m", "--keep-unknown"),
        ("fit features.npz -o .", "is a folder"),
        ("predict features.npz features.npz", "not an fsgraph model"),
        ("graph tree.csv --plot tree.doc", "tree.doc"),
        ("train s2m2 features.npz -o run", "trains on images"),
        ("reproduce table1", "--data"),
        ("reproduce table9", "table6"),
    ],
)
def test_a_mistake_ends_in_one_message(cli, files, command, cause):
    assert cause in cli(*command.split(), fails=True)


def test_labels_stay_text_in_pages_and_spreadsheets(cli, files, planted, tmp_path):
    odd = {"c00": "=1+1", "c01": "<script>$x_$"}
    labels, role = (
        [odd.get(c, c) for c in planted.labels],
        np.where(np.arange(len(planted)) % 40 < 5, "train", "test"),
    )
    replace(planted, labels=labels, role=role, ids=[f"{i:04}" for i in range(len(planted))]).save(
        "odd.npz"
    )
    (tmp_path / "map.csv").write_text(
        "label,node\n" + "".join(f"{b},{a}\n" for a, b in odd.items())
    )
    graph = ["--graph", "tree.csv", "--mapping", "map.csv"]
    assert "from 240 examples" in cli("fit", "odd.npz", *graph, "-o", "model")
    cli("predict", "model", "odd.npz", "-o", "out.csv", "--sure", 0.8)
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert rows[7]["id"] == "0007" and {"'=1+1", "<script>$x_$"} <= {row["label_1"] for row in rows}
    score = cli("score", "model", "odd.npz", "--json", "--report", "score.html")
    right = [
        row["label_1"].lstrip("'") == label
        for row, label, r in zip(rows, labels, role)
        if r == "test"
    ]
    assert (
        score["top_k"]["1"] == pytest.approx(100 * np.mean(right))
        and score["top_k"]["5"] > score["top_k"]["1"]
    )
    page = (tmp_path / "score.html").read_text()
    assert "&lt;script&gt;" in page and "<script" not in page
    cli("evaluate", "odd.npz", *graph, "--episodes", 20, "--report", "evaluate.html")
    assert "Severity of mistakes" in (tmp_path / "evaluate.html").read_text()


def test_a_model_holds_its_own_encoder(cli, toy_benchmark, encoder, tmp_path, write):
    model, photos = tmp_path / "model", toy_benchmark / "test"
    cli("fit", photos, "--graph", "wordnet", "--encoder", encoder, "-o", model)
    shutil.rmtree(encoder.parent)
    one = next(photos.glob("*/*"))
    (answer,) = cli("predict", model, one, "--json")
    assert answer["predictions"][0]["label"] == one.parent.name != answer["predictions"][0]["name"]
    assert len(cli("predict", model, photos).splitlines()) == 180
    assert cli("predict", model, write("in.csv", f"id,path\nA7,{one}\n")).startswith(
        f"A7\t{one.parent.name}"
    )
    assert "broken.jpg" in cli("predict", model, write("broken.jpg", "no"), fails=True)
    FeatureSet(np.ones((2, 3)), ["a", "b"]).save(tmp_path / "narrow.npz")
    assert "these have 3" in cli("predict", model, tmp_path / "narrow.npz", fails=True)


def test_features_from_another_encoder_are_refused(cli, toy_benchmark, encoder, tmp_path):
    cli("fit", toy_benchmark / "test", "--encoder", encoder, "-o", tmp_path / "model")
    cli(
        "embed",
        toy_benchmark / "test",
        "--encoder",
        encoder,
        "--size",
        32,
        "-o",
        tmp_path / "f.npz",
    )
    assert "32 px" in cli("score", tmp_path / "model", tmp_path / "f.npz", fails=True)


def test_an_interrupted_embedding_resumes(cli, toy_benchmark, encoder, tmp_path, monkeypatch):
    photos, opened, open_image = (
        shutil.copytree(toy_benchmark / "val", tmp_path / "photos"),
        [],
        embedding.open_image,
    )
    monkeypatch.setattr(embedding, "BLOCK", 64)
    cli("embed", photos, "--encoder", encoder, "-o", tmp_path / "whole.npz")
    good = (last := max(photos.glob("*/*"))).read_bytes()
    last.write_bytes(good[:40])
    assert last.name in cli(
        "embed", photos, "--encoder", encoder, "-o", tmp_path / "f.npz", fails=True
    )
    last.write_bytes(good)
    monkeypatch.setattr(
        embedding, "open_image", lambda path: opened.append(path) or open_image(path)
    )
    cli("embed", photos, "--encoder", encoder, "-o", tmp_path / "f.npz")
    whole, resumed = (FeatureSet.load(tmp_path / name).features for name in ("whole.npz", "f.npz"))
    assert (
        len(opened) == 180 - 128
        and np.array_equal(whole, resumed)
        and not list(tmp_path.glob(".f.npz*"))
    )
