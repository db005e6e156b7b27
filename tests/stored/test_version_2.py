from pathlib import Path

import numpy as np

from fsgraph import GraphClassifier

V2 = Path(__file__).parent / "v2"


def test_version_2_model_answers_as_it_did_and_still_learns():
    model = GraphClassifier.load(V2 / "model.safetensors")
    queries = np.loadtxt(V2 / "queries.txt")
    assert np.allclose(model.predict_proba(queries), np.loadtxt(V2 / "answers.txt"), atol=1e-3)
    assert model.model_.given.examples.ids[7] == "row 7"

    model.partial_fit(queries[:1], ["f0"])
    assert len(model.classes_) == 25
    assert model.counts_.sum() == 61
