import re

import pandas as pd

from fsgraph.analysis.report import write_report


def test_without_a_graph_the_page_has_only_tables_and_shows_labels_as_text(tmp_path):
    rows = pd.DataFrame({"label": ["<b>", "R&D"], "baseline": "R&D", "hardness": 0.0, "unit": 0})
    summary = {"a < b": ("c < d", pd.DataFrame({"accuracy": [50.0]}))}
    write_report(tmp_path / "report.html", "<i>", summary, rows, None)

    page = (tmp_path / "report.html").read_text()
    assert re.findall("<h2>(.*?)</h2>", page) == ["a &lt; b", "By class", "Confusions"]
    assert "&lt;b&gt;" in page
    for raw in ("<b>", "<i>", "c < d", "<img"):
        assert raw not in page
