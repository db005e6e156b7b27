import pandas as pd
import pytest

from fsgraph import LabelGraph
from fsgraph.analysis.figures import gain_by_hardness, mistakes_by_severity
from fsgraph.analysis.metrics import severity


@pytest.fixture
def pets():
    return LabelGraph.from_edges(
        [("pet", "dog"), ("pet", "cat"), ("dog", "pug"), ("dog", "beagle")]
    )


def test_an_answer_under_the_true_class_is_still_a_mistake(pets):
    assert severity(pets, pd.Series(["dog"]), pd.Series(["pug"])).tolist() == [1]


def test_the_severity_curves_count_mistakes_at_least_that_bad(pets):
    rows = pd.DataFrame({"baseline": ["pug", "beagle", "cat", "cat"], "label": "pug"})
    rows["graph"] = "pug"
    baseline, graph = mistakes_by_severity(rows, pets).axes[0].lines
    assert list(baseline.get_ydata()) == [75, 50]
    assert list(graph.get_ydata()) == [0]


def test_gains_are_banded_from_easy_to_hard():
    rows = pd.DataFrame(
        {
            "label": "pug",
            "baseline": ["cat", "pug", "cat", "pug"],
            "graph": "pug",
            "hardness": [4.0, 1.0, 3.0, 2.0],
            "unit": range(4),
        }
    )
    line = gain_by_hardness(rows).axes[0].lines[0]
    assert line.get_xydata().tolist() == [[1.5, 0], [3.5, 100]]

    one_unit = gain_by_hardness(rows.assign(unit=0))
    assert one_unit.axes[0].get_legend() is None
