"""A model with names, a graph, label text and unlabelled rows, in each format that can hold one."""

from pathlib import Path

import numpy as np
import pytest

from fsgraph import GraphClassifier


@pytest.mark.parametrize("version", ["v2", "v3"])
def test_it_answers_as_it_did_and_still_does_when_saved_again(version, tmp_path):
    folder = Path(__file__).parent / version
    stored = np.load(folder / "every-signal-answers.npz")
    queries = stored["queries"]
    loaded = GraphClassifier.load(folder / "every-signal.safetensors")
    loaded.save(tmp_path / "model")

    for model in (loaded, GraphClassifier.load(tmp_path / "model")):
        steps = model.explain(queries)[["chance", "names", "examples", "graph"]]
        assert np.allclose(model.predict_proba(queries), stored["probabilities"], atol=1e-4)
        assert np.allclose(model.score_samples(queries), stored["in_scope_scores"], atol=1e-4)
        assert np.allclose(steps, stored["explanations"], atol=1e-4)

        model.update(queries[:2], ["c00", "c23"])
        assert model.counts_.sum() == 62
        assert model.report_["pool"] != "absent"
