import torch

from fsgraph import LabelGraph
from fsgraph.encoders.label_text import LABEL_ENCODERS, label_texts, label_vectors


def test_a_labels_text_is_its_name_and_gloss_with_nothing_said_twice(write):
    nodes = """[
        {"id": "0", "name": "pet", "parent": null},
        {"id": "1", "name": "guide_dog", "parent": "0"},
        {"id": "2", "name": "cat", "parent": "0", "description": "it purrs"},
        {"id": "3", "name": "owl", "parent": "0", "description": "owl, a night bird"}
    ]"""
    graph = LabelGraph.read(write("pets.json", nodes))
    assert label_texts(["3", "1", "2"], graph) == [
        "owl, a night bird",
        "guide dog",
        "cat: it purrs",
    ]


def test_the_default_encoders_are_joined_and_a_named_one_is_used_alone(monkeypatch):
    def make_encoder(name, modality, device):
        """A stand-in whose vector holds the encoder's number and the text's length."""
        number = LABEL_ENCODERS.index(name)
        return lambda texts: torch.tensor([[number, len(text)] for text in texts])

    monkeypatch.setattr("fsgraph.encoders.label_text.make_encoder", make_encoder)
    assert label_vectors(["ox", "horse"], None)["horse"].tolist() == [0, 5, 1, 5]
    assert label_vectors(["ox"], None, LABEL_ENCODERS[1])["ox"].tolist() == [1, 2]
