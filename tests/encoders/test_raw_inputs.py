"""The classifier with pictures, and what becomes of its encoder."""

import pickle
import sys
import warnings
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from fsgraph import GraphClassifier
from fsgraph.cli import main
from fsgraph.encoders.loading import EncoderIdentity


def test_paths_pictures_and_vectors_give_the_same_answers(checkpoint, photos):
    classifier = GraphClassifier(encoder=checkpoint()).fit(photos.items, photos.labels)
    assert classifier.predict(photos.items).tolist() == photos.labels
    assert classifier.report_["names"] == "absent"

    expected = classifier.predict_proba(photos.items)
    forms = [
        [Path(item) for item in photos.items],
        [Image.open(item).convert("RGBA") for item in photos.items],
        pd.Series(photos.items, index=range(10, 15)),
        pd.DataFrame({"path": photos.items}),
        classifier.model_.encoder.embed(photos.items, exactly=True),
    ]
    for form in forms:
        assert np.allclose(classifier.predict_proba(form), expected)
    assert np.allclose(pickle.loads(pickle.dumps(classifier)).predict_proba(forms[0]), expected)


def test_a_second_fit_keeps_the_encoder_and_its_size(cli, checkpoint, photos, tmp_path):
    encoder = checkpoint()
    cli("fit", tmp_path / "photos", "--encoder", encoder, "--size", 32, "-o", tmp_path / "model")
    Path(encoder).unlink()

    classifier = GraphClassifier.load(tmp_path / "model")
    classifier.fit(classifier.model_.corpus.examples.x[:3], ["x", "y", "z"]).save(
        tmp_path / "model"
    )
    assert cli("predict", tmp_path / "model", photos.items[1], "--top", 1).split()[1] == "y"
    assert GraphClassifier.load(tmp_path / "model").model_.encoder.identity.size == 32


def test_inputs_of_the_wrong_kind_are_named(checkpoint, photos):
    with pytest.raises(ValueError, match="has no encoder"):
        GraphClassifier().fit(photos.items, photos.labels)

    classifier = GraphClassifier(encoder=checkpoint()).fit(photos.items, photos.labels)
    with pytest.raises(ValueError, match="must be a list"):
        classifier.predict(photos.items[0])
    with pytest.raises(ValueError, match="row 1 is 7"):
        classifier.predict([photos.items[0], 7])


def test_a_feature_set_needs_no_encoder_that_loads(planted, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "transformers", None)
    lost = EncoderIdentity("someone/lost", "text", revision="0" * 40)
    few = planted[np.arange(0, 320, 8)]
    labels = np.char.add("the class ", few.labels)
    replace(few, labels=labels, meta={"encoder": asdict(lost)}).save("features.npz")

    with warnings.catch_warnings(action="always"):
        assert main(["fit", "features.npz", "-o", "model"]) == 0
    assert "warning: Going on without 8 names" in capsys.readouterr().err
    assert main(["predict", "model", "features.npz"]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 40
    assert main(["predict", "model", "a text"]) == 2
