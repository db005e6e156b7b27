from pathlib import Path

import numpy as np
import pandas as pd
import torch

from fsgraph import GraphClassifier, LabelGraph
from fsgraph.basics.storage import load_tensors

RELEASED_MODEL = Path(__file__).parents[1] / "stored/v1/model.safetensors"


def test_a_version_1_file_is_written_back_as_it_was(tmp_path):
    GraphClassifier.load(RELEASED_MODEL).save(tmp_path / "model")
    old_tensors, old_header = load_tensors(RELEASED_MODEL, "model")
    tensors, header = load_tensors(tmp_path / "model", "model")
    assert header == old_header
    torch.testing.assert_close(tensors, old_tensors, rtol=0, atol=0)


def test_integer_labels_and_column_names_survive_saving(train, tmp_path):
    graph = LabelGraph.from_edges([(f"f{label // 8}", label) for label in range(48)])
    table = pd.DataFrame(train.features.numpy()).add_prefix("x")
    labels = [int(label[1:]) for label in train.labels]
    classifier = GraphClassifier(graph).fit(table, labels)
    classifier.save(tmp_path / "model")

    loaded = GraphClassifier.load(tmp_path / "model")
    assert loaded.predict(table).dtype.kind == "i"
    assert loaded.feature_names_in_.tolist() == table.columns.tolist()
    assert np.allclose(loaded.predict_proba(table), classifier.predict_proba(table))


def test_label_text_and_a_mapping_from_a_file_survive_saving(train, tree, write, tmp_path):
    mapping = write("mapping.csv", "label,node\nfirst,c00\n")
    labels = np.where(train.labels == "c00", "first", train.labels)
    text = {label: train.features[labels == label].mean(0) for label in set(labels)}
    classifier = GraphClassifier(tree, mapping=mapping, label_text=text)
    classifier.fit(train.features, labels).save(tmp_path / "model")
    mapping.unlink()

    loaded = GraphClassifier.load(tmp_path / "model")
    assert loaded.mapping == {"first": "c00"}
    assert loaded.model_.mix.weights["text"] > 0
    expected = classifier.predict_proba(train.features)
    assert np.allclose(loaded.predict_proba(train.features), expected)
