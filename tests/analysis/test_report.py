import re

import pandas as pd
import pytest

from fsgraph import LabelGraph
from fsgraph.analysis.metrics import severity
from fsgraph.analysis.report import gain_by_hardness, mistakes_by_severity, write_report


def test_without_a_graph_the_page_has_only_tables_and_shows_labels_as_text(tmp_path):
    rows = pd.DataFrame({"label": ["<b>", "R&D"], "baseline": "R&D", "hardness": 0.0, "unit": 0})
    summary = {"a < b": ("c < d", pd.DataFrame({"accuracy": [50.0]}))}
    write_report(tmp_path / "report.html", "<i>", summary, rows, None)

    page = (tmp_path / "report.html").read_text()
    assert re.findall("<h2>(.*?)</h2>", page) == ["a &lt; b", "By class", "Confusions"]
    assert "&lt;b&gt;" in page
    for raw in ("<b>", "<i>", "c < d", "<img"):
        assert raw not in page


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
