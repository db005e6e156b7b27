from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fsgraph import GraphClassifier, LabelGraph
from fsgraph.basics.storage import load_tensors
from fsgraph.classifier import fit
from fsgraph.classifier.signals.centroids import Centroids
from fsgraph.classifier.signals.neighbours import Neighbours
from fsgraph.classifier.space import Geometry

RELEASED_MODEL = Path(__file__).parents[1] / "stored/v1/model.safetensors"


def test_a_version_1_model_answers_alike_once_it_is_saved_again(tmp_path):
    old = GraphClassifier.load(RELEASED_MODEL)
    old.save(tmp_path / "model")
    new = GraphClassifier.load(tmp_path / "model")
    x = np.random.default_rng(0).normal(size=(20, old.n_features_in_))
    assert np.array_equal(new.predict_proba(x), old.predict_proba(x))
    assert np.array_equal(new.counts_, old.counts_)
    with pytest.raises(ValueError, match="Fit it again"):
        new.audit()


def test_a_model_keeps_the_constants_that_it_was_fitted_with(
    baseline, train, monkeypatch, tmp_path
):
    other = partial(Geometry, shrinkage_floor=0.2, neighbours=5, vote_ridge=1)
    with monkeypatch.context() as patch:
        patch.setattr(fit, "Geometry", other)
        patch.setattr(fit, "FAMILIES", [Centroids(ridge=9), Neighbours(scale=3)])
        fitted = GraphClassifier(class_prior="equal").fit(train.features, train.labels)
    fitted.save(tmp_path / "model")

    x = train.features + 1
    answers = GraphClassifier.load(tmp_path / "model").predict_proba(x)
    assert np.allclose(answers, fitted.predict_proba(x))
    assert not np.allclose(answers, baseline.predict_proba(x), atol=0.01)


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
    assert "label text" in loaded.model_.ensemble.blend.weights
    expected = classifier.predict_proba(train.features)
    assert np.allclose(loaded.predict_proba(train.features), expected)


def test_what_is_saved_is_what_was_fitted(catalogue, write, tmp_path):
    rows = [f"{parent},{child}\n" for parent, child in catalogue.graph.edges]
    taxonomy = write("tree.csv", "parent,child\n" + "".join(rows))
    names = {node: vector.copy() for node, vector in catalogue.name_vectors.items()}
    classifier = GraphClassifier(taxonomy, classes="leaves", name_vectors=names)
    classifier.fit(catalogue.train.features, catalogue.train.labels).save(tmp_path / "before")

    taxonomy.write_text("parent,child\na,b\n")
    names["f0-0"][:] = 1
    classifier.set_params(classes=["zebra"], class_prior="observed", keep_unknown=True)
    classifier.save(tmp_path / "after")
    assert (tmp_path / "after").read_bytes() == (tmp_path / "before").read_bytes()


@pytest.mark.parametrize("rows", [0, 150])
def test_names_weights_ids_and_a_pool_survive_saving(catalogue, rows, tmp_path):
    train = catalogue.train[np.arange(rows)]
    ids = [f"={row:03}" for row in range(rows)]
    weights = np.linspace(0.5, 2, rows) if rows else None
    classifier = GraphClassifier(
        catalogue.graph, classes="all", name_vectors=catalogue.name_vectors, class_prior="observed"
    )
    pool = catalogue.test.features[:200]
    classifier.fit(train.features, train.labels, weights, unlabelled=pool, ids=ids)
    classifier.save(tmp_path / "model")

    loaded = GraphClassifier.load(tmp_path / "model")
    assert loaded.report_ == classifier.report_
    assert loaded.model_.corpus.examples.ids.tolist() == ids
    assert np.allclose(loaded.predict_proba(pool), classifier.predict_proba(pool))

    for model in (classifier, loaded):
        model.partial_fit(catalogue.test.features[-5:], catalogue.test.labels[-5:])
    assert np.allclose(loaded.predict_proba(pool), classifier.predict_proba(pool))


def test_a_private_model_stays_private_under_another_name(classifier, tmp_path):
    classifier.save(tmp_path / "private")
    (tmp_path / "private").chmod(0o600)
    GraphClassifier.load(tmp_path / "private").save(tmp_path / "copy")
    assert (tmp_path / "copy").stat().st_mode & 0o777 == 0o600


def test_the_graph_is_not_in_the_header(classifier, tmp_path):
    classifier.save(tmp_path / "model")
    _, header = load_tensors(tmp_path / "model", "model")
    assert header == {"kind": "model", "version": 3, "encoder": None}


def test_a_damaged_description_is_called_damaged(baseline, tmp_path, write):
    baseline.save(tmp_path / "model")
    damaged = (tmp_path / "model").read_bytes().replace(b'"labels"', b"\xff" * 8)
    with pytest.raises(ValueError, match="damaged"):
        GraphClassifier.load(write("model", damaged))
