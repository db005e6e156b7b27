import numpy as np
import pandas as pd
import pytest

from fsgraph.analysis.metrics import calibration_error, coverage, summarise


def test_full_confidence_shares_the_last_bin():
    error = calibration_error(np.array([1.0, 0.96]), np.array([False, True]))
    assert error == pytest.approx(0.98 - 0.5)


def test_a_precision_out_of_reach_has_no_threshold():
    found = coverage(np.array([0.9, 0.8]), np.array([False, True]), 0.9)
    assert found == {"precision": 90, "coverage": 0, "threshold": None}


def test_a_gain_counts_each_class_once():
    rows = pd.DataFrame(
        {
            "label": ["dog", "dog", "dog", "fox"],
            "graph": ["dog", "dog", "dog", "fox"],
            "baseline": "dog",
            "examples": [5, 5, 5, 4],
            "rank": 0,
            "confidence": 1.0,
        }
    )
    summary = summarise(rows)
    assert summary["gain"]["mean"] == 50
    assert summary["shuffled_gain"] is None
    assert summary["by_example_count"] == [
        {"examples": "2-4", "classes": 1, "accuracy": 100, "without_graph": 0},
        {"examples": "5-19", "classes": 1, "accuracy": 100, "without_graph": 100},
    ]
    assert summarise(rows[:3])["gain"] is None
