"""These download three small models from the Hugging Face hub."""

import shutil

import pytest
import torch
from PIL import Image, ImageOps
from sentence_transformers import SentenceTransformer
from sklearn.datasets import load_sample_image

from fsgraph.encoders.embedding import make_encoder

TEXTS = "label,text\nflight,book me a flight\nhotel,I need a room for tonight\nbalance,how much money do I have\n"


@pytest.mark.parametrize(("name", "dim"), [(None, 384), ("timm/resnet18.a1_in1k", 512)])
def test_a_mirrored_photo_is_nearer_than_another(tmp_path, name, dim):
    china, flower = (
        Image.fromarray(load_sample_image(file)) for file in ("china.jpg", "flower.jpg")
    )
    for n, photo in enumerate((china, ImageOps.mirror(china), flower)):
        photo.save(tmp_path / f"{n}.jpg")
    encoder = make_encoder(name, "image", size=112)
    x = encoder([str(tmp_path / f"{n}.jpg") for n in range(3)])
    mirrored, other = torch.cosine_similarity(x[:1], x[1:])
    assert x.shape == (3, dim) and mirrored > other + 0.2
    assert encoder.spec.size == 112 and len(encoder.spec.revision) == 40


def test_texts_from_a_table_to_answers(cli, write, tmp_path):
    graph = write("tree.json", '{"travel": ["flight", "hotel", "taxi"], "bank": ["balance"]}')
    more = [
        "--classes",
        write("more.txt", "taxi\n"),
        "--label-text",
        "sentence-transformers/all-MiniLM-L6-v2",
    ]
    assert "4 classes" in cli(
        "fit", write("t.csv", TEXTS), "--graph", graph, *more, "-o", tmp_path / "m"
    )
    table = write("in.csv", "ID;Text\nT-1;what is in my account\n")
    answers = cli("predict", tmp_path / "m", "two plane tickets to Oslo", table, "--json")
    assert [a["predictions"][0]["label"] for a in answers] == ["flight", "balance"] and answers[1][
        "id"
    ] == "T-1"


def test_an_encoder_from_a_folder_travels_in_the_model(cli, write, tmp_path):
    SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").save(
        str(tmp_path / "mine"), create_model_card=False
    )
    cli("fit", write("t.csv", TEXTS), "--encoder", tmp_path / "mine", "-o", tmp_path / "m")
    shutil.rmtree(tmp_path / "mine")
    assert "\thotel" in cli("predict", tmp_path / "m", "a double room, please")


def test_an_encoder_of_the_wrong_kind_is_refused():
    with pytest.raises(ValueError, match="not an encoder for text"):
        make_encoder("facebook/dinov2-small", "text")
