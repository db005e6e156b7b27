"""Exports of format 1. They name each scorer's fields, so between them they hold every scorer."""

from pathlib import Path

import numpy as np
import pytest

from fsgraph import GraphClassifier, Predictor

STORED = Path(__file__).parent


@pytest.mark.parametrize("name", ["export", "export-of-sets"])
def test_an_export_of_texts_answers_as_its_model_did(name):
    stored = np.load(STORED / "v3/export-answers.npz")
    predictor = Predictor.load(STORED / "v3" / name)
    queries = stored["queries"].tolist()
    assert np.allclose(predictor.predict_proba(queries), stored[name], atol=2e-3)
    assert np.allclose(predictor.score_samples(queries), stored[f"{name}-scores"], atol=0.01)
    assert predictor.predict(["rye bread bakery"], reject=0.2)[0] in ("1071", ["1071"])


@pytest.mark.parametrize(
    ("version", "name"), [("v2", "export-of-version-2"), ("v3", "export-of-vectors")]
)
def test_an_old_export_and_a_new_one_answer_as_the_stored_model_did(version, name, tmp_path):
    stored = np.load(STORED / version / "every-signal-answers.npz")
    GraphClassifier.load(STORED / version / "every-signal.safetensors").export(tmp_path)
    for folder in (STORED / "v3" / name, tmp_path):
        probabilities = Predictor.load(folder).predict_proba(stored["queries"])
        assert np.allclose(probabilities, stored["probabilities"], atol=1e-4)


def test_a_model_of_format_1_is_told_to_fit_again(tmp_path):
    with pytest.raises(ValueError, match="be exported"):
        GraphClassifier.load(STORED / "v1/model.safetensors").export(tmp_path / "export")
    assert list(tmp_path.iterdir()) == []
