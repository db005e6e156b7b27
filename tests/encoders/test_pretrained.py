"""These download three small models from the Hugging Face hub."""

import shutil
import sys

import pytest
import torch
from PIL import Image, ImageOps
from sentence_transformers import SentenceTransformer
from sklearn.datasets import load_sample_image

from fsgraph import GraphClassifier
from fsgraph.encoders.encoder import make_encoder

MINI_LM = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = """\
label,text
flight,book me a flight
hotel,I need a room for tonight
balance,how much money do I have
"""


@pytest.mark.parametrize(("name", "dim"), [(None, 384), ("timm/resnet18.a1_in1k", 512)])
def test_a_mirrored_photo_is_nearer_than_another(tmp_path, name, dim):
    china = Image.fromarray(load_sample_image("china.jpg"))
    flower = Image.fromarray(load_sample_image("flower.jpg"))
    paths = [str(tmp_path / f"{number}.jpg") for number in range(3)]
    for path, photo in zip(paths, (china, ImageOps.mirror(china), flower)):
        photo.save(path)

    encoder = make_encoder(name, "image", size=112)
    vectors = encoder(paths)
    assert vectors.shape == (3, dim)
    to_mirrored, to_other = torch.cosine_similarity(vectors[:1], vectors[1:])
    assert to_mirrored > to_other + 0.2
    assert encoder.identity.size == 112
    assert len(encoder.identity.revision) == 40

    # The size must reach the network, and not only the identity.
    smaller = make_encoder(name, "image", size=56)
    assert not torch.allclose(smaller(paths), vectors, atol=0.1)


def test_texts_from_a_table_to_answers(cli, write, tmp_path):
    examples = write("t.csv", TEXTS)
    graph = write("tree.json", '{"travel": ["flight", "hotel", "taxi"], "bank": ["balance"]}')
    options = ["--graph", graph, "--classes", write("more.txt", "taxi\n"), "--label-text", MINI_LM]
    assert "4 classes" in cli("fit", examples, *options, "-o", tmp_path / "m")

    table = write("in.csv", "ID;Text\nT-1;what is in my account\n")
    first, second = cli("predict", tmp_path / "m", "two plane tickets to Oslo", table, "--json")
    assert first["predictions"][0]["label"] == "flight"
    assert second["predictions"][0]["label"] == "balance"
    assert second["id"] == "T-1"


def test_an_encoder_from_a_folder_travels_in_the_model(cli, write, tmp_path):
    folder = tmp_path / "mine"
    SentenceTransformer(MINI_LM).save(str(folder), create_model_card=False)
    cli("fit", write("t.csv", TEXTS), "--encoder", folder, "-o", tmp_path / "m")
    shutil.rmtree(folder)
    answer = cli("predict", tmp_path / "m", "a double room, please", "--json")[0]
    assert answer["predictions"][0]["label"] == "hotel"


def test_an_encoder_of_the_wrong_kind_is_refused():
    with pytest.raises(ValueError, match="not an encoder for text"):
        make_encoder("facebook/dinov2-small", "text")


def test_a_folder_with_no_model_is_refused(tmp_path):
    with pytest.raises(ValueError, match="holds no encoder"):
        make_encoder(str(tmp_path), "text")


def test_a_missing_library_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(ValueError, match=r'pip install ".\[encoders\]"'):
        make_encoder(str(tmp_path), "text")


def test_a_classifier_on_day_zero_that_then_learns(cli, write, tmp_path):
    graph = write("tree.txt", "travel > flight\ntravel > hotel\nbank > account balance\n")
    report = cli("fit", "--graph", graph, "--classes", "leaves", "-o", tmp_path / "m", "--json")
    assert (report["classes"], report["examples"], report["estimated_accuracy"]) == (3, 0, None)

    classifier = GraphClassifier.load(tmp_path / "m")
    assert classifier.predict(["two plane tickets"]).tolist() == ["travel > flight"]
    classifier.partial_fit(["a suite with a view"], ["hotel"])
    assert classifier.classes_.tolist() == ["account balance", "flight", "hotel"]
    assert classifier.predict(["how much have I saved"]).tolist() == ["account balance"]


def test_names_can_be_turned_off_and_codes_are_no_names(cli, write, tmp_path):
    options = ["-o", tmp_path / "m", "--json"]
    assert cli("fit", write("t.csv", TEXTS), "--no-names", *options)["names"] == "absent"

    texts = ["book me a flight", "I need a room"]
    classifier = GraphClassifier(encoder=MINI_LM)
    assert classifier.fit(texts, ["flight", "hotel"]).report_["names"] == "used"
    assert classifier.fit(texts, ["T-17", "T-18"]).report_["names"] == "absent"
