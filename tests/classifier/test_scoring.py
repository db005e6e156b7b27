from copy import copy
from dataclasses import replace

import numpy as np
import pytest

from fsgraph import FeatureSet
from fsgraph.basics.intervals import Estimate
from fsgraph.classifier.scoring import held_out_rows, verdict


@pytest.mark.parametrize(
    ("gain", "words"),
    [
        (Estimate(3, 2), "a clear gain"),
        (Estimate(-3, 2), "a loss"),
        (Estimate(-1, 2), "too small to tell"),
        (None, "was not measured"),
    ],
)
def test_the_verdict_follows_the_gain(classifier, gain, words):
    changed = copy(classifier)
    calibration = replace(classifier.model_.calibration, gain=gain)
    changed.model_ = replace(classifier.model_, calibration=calibration)
    assert "Related classes look alike" in verdict(changed)
    assert words in verdict(changed)


def test_the_verdict_without_a_graph(twin):
    assert "No taxonomy" in verdict(twin)


def test_the_rebuilt_baseline_is_the_twin_that_never_had_a_graph(classifier, twin, held_out):
    rows = held_out_rows(classifier, held_out)
    assert rows.baseline.tolist() == twin.predict(held_out.features).tolist()
    assert rows.graph.tolist() == classifier.predict(held_out.features).tolist()
    assert ((rows["rank"] == 0) == (rows.graph == rows.label)).all()

    codes = np.searchsorted(twin.classes_, held_out.labels)
    chance = twin.predict_proba(held_out.features)[np.arange(len(codes)), codes]
    assert np.allclose(rows.hardness, np.log((1 - chance) / chance), atol=1e-3)


def test_a_class_that_the_model_lacks_is_refused(classifier):
    with pytest.raises(ValueError, match="no class named 'zebra'"):
        held_out_rows(classifier, FeatureSet(np.ones((1, 32)), ["zebra"]))
