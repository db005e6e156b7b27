"""`fit`, `predict` and `score`, which are tested together because they share a model file."""

import csv
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from fsgraph import FeatureSet, GraphClassifier

ODD_NAMES = {"c00": "=1+1", "c01": "<script>$x_$"}
MAPPED_GRAPH = ["--graph", "tree.csv", "--mapping", "map.csv"]


@pytest.fixture
def odd(files, planted, write):
    """odd.npz, where two labels look like code and the ids look like numbers, and map.csv."""
    rows = np.arange(len(planted))
    data = replace(
        planted,
        labels=[ODD_NAMES.get(label, label) for label in planted.labels],
        role=np.where(rows % 40 < 5, "train", "test"),
        ids=[f"{row:04}" for row in rows],
    )
    data.save("odd.npz")
    lines = [f"{label},{node}\n" for node, label in ODD_NAMES.items()]
    write("map.csv", "label,node\n" + "".join(lines))
    return data


@pytest.fixture
def odd_model(cli, odd):
    assert "from 240 examples" in cli("fit", "odd.npz", *MAPPED_GRAPH, "-o", "model")
    return "model"


@pytest.fixture
def predictions(cli, odd_model):
    """The rows that the model writes for odd.npz."""
    cli("predict", odd_model, "odd.npz", "-o", "out.csv", "--sure", 0.8)
    return list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))


def test_labels_and_ids_stay_text_in_a_spreadsheet(predictions):
    assert predictions[7]["id"] == "0007"
    assert {"'=1+1", "<script>$x_$"} <= {row["label_1"] for row in predictions}


def test_the_score_is_that_of_the_predictions(cli, odd, odd_model, predictions):
    answers = np.array([row["label_1"].lstrip("'") for row in predictions])
    correct = (answers == odd.labels)[odd.role == "test"]
    top_k = cli("score", odd_model, "odd.npz", "--json")["top_k"]
    assert top_k["1"] == pytest.approx(100 * correct.mean())
    assert top_k["5"] > top_k["1"]


def test_labels_stay_text_in_a_page(cli, odd_model):
    cli("score", odd_model, "odd.npz", "--report", "score.html")
    page = Path("score.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page

    cli("evaluate", "odd.npz", *MAPPED_GRAPH, "--episodes", 20, "--report", "evaluate.html")
    page = Path("evaluate.html").read_text()
    assert "Severity of mistakes" in page
    assert "<script" not in page


def test_a_model_holds_its_own_encoder(cli, toy_benchmark, encoder, tmp_path, write):
    model = tmp_path / "model"
    photos = toy_benchmark / "test"
    own_copy = shutil.copy(encoder, tmp_path)
    cli("fit", photos, "--graph", "wordnet", "--encoder", own_copy, "-o", model)
    Path(own_copy).unlink()

    photo = next(photos.glob("*/*"))
    label = photo.parent.name
    (answer,) = cli("predict", model, photo, "--json")
    assert answer["predictions"][0]["label"] == label
    assert answer["predictions"][0]["name"] != label  # WordNet's word for that id

    assert len(cli("predict", model, photos).splitlines()) == 180
    table = write("in.csv", f"id,path\nA7,{photo}\n")
    assert cli("predict", model, table).startswith(f"A7\t{label}")

    assert "broken.jpg" in cli("predict", model, write("broken.jpg", "no"), fails=True)
    FeatureSet(np.ones((2, 3)), ["a", "b"]).save(tmp_path / "narrow.npz")
    assert "these have 3" in cli("predict", model, tmp_path / "narrow.npz", fails=True)


def test_nested_folders_are_the_classes_and_their_taxonomy(cli, toy_benchmark, encoder, tmp_path):
    places = [
        "old/Fruit/Apple/Gala",
        "old/Fruit/Other",
        "old/Greens/Leek",
        "new/Greens/Other",
        "new/Apple/Gala",
    ]
    for folder, place in zip(sorted((toy_benchmark / "train").iterdir()), places):
        shutil.copytree(folder, tmp_path / place)
    model = tmp_path / "model"
    cli("embed", tmp_path / "old", "--encoder", encoder, "-o", tmp_path / "old.npz")
    cli("fit", tmp_path / "old.npz", "-o", model)
    photo = next((tmp_path / "old/Greens/Leek").iterdir())
    (answer,) = cli("predict", model, photo, "--within", "Fruit", "--json")
    assert {guess["label"] for guess in answer["predictions"]} == {"Gala", "Other"}

    changes = cli("update", model, tmp_path / "new", "-o", model, "--json")["changes"]
    assert changes["classes_added"] == ["Greens > Other"]
    assert changes["classes_moved"] == []

    shutil.copytree(tmp_path / "old", tmp_path / "inbox/batch 2")
    changes = cli("update", model, tmp_path / "inbox", "-o", model, "--json")["changes"]
    assert [changes["classes_added"], changes["examples_added"]] == [[], 0]


def test_a_model_of_the_outer_folders_keeps_them(cli, toy_benchmark, encoder, tmp_path):
    for folder, name in zip(sorted((toy_benchmark / "train").iterdir()), ["A", "B"]):
        shutil.copytree(folder, tmp_path / "flat" / name)
        shutil.copytree(folder, tmp_path / "nested" / name / f"{name} of May")
    model = tmp_path / "model"
    cli("fit", tmp_path / "flat", "--encoder", encoder, "-o", model)
    assert cli("update", model, tmp_path / "nested", "-o", model, "--json")["classes"] == 2


def test_features_from_another_encoder_are_refused(cli, toy_benchmark, encoder, tmp_path):
    photos = toy_benchmark / "test"
    cli("fit", photos, "--encoder", encoder, "-o", tmp_path / "model")
    cli("embed", photos, "--encoder", encoder, "--size", 32, "-o", tmp_path / "larger.npz")
    assert "32 px" in cli("score", tmp_path / "model", tmp_path / "larger.npz", fails=True)


def test_the_report_as_json_is_the_models_own(cli, odd):
    options = [*MAPPED_GRAPH, "--classes", "all", "--class-prior", "observed", "--json"]
    report = cli("fit", "odd.npz", *options, "-o", "model")
    classifier = GraphClassifier.load("model")
    assert classifier.class_prior == "observed"
    assert report["classes"] == 48 + 6 + 1
    assert report["estimated_accuracy"] == vars(classifier.estimated_accuracy_)
    assert classifier.model_.corpus.examples.ids[5] == "0040"


def test_a_file_called_leaves_is_still_a_file(cli, odd, write):
    write("leaves", "f0\n")
    assert "49 classes" in cli(
        "fit", "odd.npz", *MAPPED_GRAPH, "--classes", "leaves", "-o", "model"
    )


def test_fitting_needs_examples_or_classes(cli, files):
    assert "Give a SOURCE" in cli("fit", "--graph", "tree.csv", "-o", "model", fails=True)
