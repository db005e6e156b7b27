from pathlib import Path

import numpy as np
import pytest

from fsgraph import GraphClassifier

V2 = Path(__file__).parent / "v2"


def test_version_2_model_answers_as_it_did_and_still_learns(tmp_path):
    model = GraphClassifier.load(V2 / "model.safetensors")
    queries = np.loadtxt(V2 / "queries.txt")
    assert np.allclose(model.predict_proba(queries), np.loadtxt(V2 / "answers.txt"), atol=1e-3)
    assert model.model_.corpus.examples.ids[7] == "row 7"

    model.save(tmp_path / "model")
    again = GraphClassifier.load(tmp_path / "model")
    assert np.array_equal(again.predict_proba(queries), model.predict_proba(queries))

    model.partial_fit(queries[:1], ["f0"])
    assert len(model.classes_) == 25
    assert model.counts_.sum() == 61


@pytest.mark.parametrize("prior", ["equal", "observed"])
def test_copies_and_two_spellings_count_as_they_did_until_the_next_fit(prior):
    """Written by 64fb8d2, with copies, near-copies, a repeated id, `Dog` and `dog`."""
    model = GraphClassifier.load(V2 / f"copies-{prior}.safetensors")
    stored = np.load(V2 / "copies-answers.npz")
    assert model.class_prior == prior
    assert np.allclose(model.predict_proba(stored["queries"]), stored[prior], atol=1e-5)

    with pytest.warns(UserWarning, match="different label"):
        model.update(remove_ids=["T1"])
    assert model.changes_["examples_removed"] == 1
    assert model.classes_.tolist() == ["Dog", "cat", "owl", "yak"]
    assert model.class_prior == prior
