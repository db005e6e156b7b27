import numpy as np
import pytest

from fsgraph.classifier.scoring import score_model


@pytest.fixture(scope="module")
def scored(classifier, held_out):
    return score_model(classifier.model_, held_out)


def test_the_baseline_is_the_twin_that_never_had_a_graph(scored, classifier, twin, held_out):
    rows, _ = scored
    assert rows.baseline.tolist() == twin.predict(held_out.features).tolist()
    assert rows.graph.tolist() == classifier.predict(held_out.features).tolist()
    assert ((rows["rank"] == 0) == (rows.graph == rows.label)).all()

    codes = np.searchsorted(twin.classes_, held_out.labels)
    chance = twin.predict_proba(held_out.features)[np.arange(len(codes)), codes]
    assert np.allclose(rows.hardness, np.log((1 - chance) / chance), atol=1e-3)


def test_severity_is_one_within_a_family_and_two_outside(scored):
    rows, summary = scored
    for arm in ("graph", "baseline"):
        mistakes = rows[rows[arm] != rows.label]
        said, meant = (mistakes[column].str[1:].astype(int) // 8 for column in (arm, "label"))
        assert summary["severity"][arm] == pytest.approx(1 + np.mean(said != meant))


def test_falling_back_names_fewer_classes_and_still_informs(scored):
    _, summary = scored
    fallback = summary["fallback"]["graph"]
    assert 0 < fallback["accuracy"] < summary["top_k"]["1"]
    assert fallback["accuracy"] < fallback["information"] < 90
