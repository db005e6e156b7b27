import runpy
from pathlib import Path

import pytest

from fsgraph.basics.intervals import Estimate

CLAIMS = runpy.run_path(str(Path(__file__).parents[2] / "nbs/results/claims.py"))


@pytest.mark.parametrize(
    ("means", "verdict"),
    [
        ([2, 3], "Held"),
        ([2, 0.9], "Partly"),
        ([0.9, -0.9], "Not shown"),
        ([2, -2], "Mixed"),
        ([0.9, -2], "Failed"),
    ],
)
def test_a_verdict_counts_only_what_is_beyond_its_interval(means, verdict):
    assert CLAIMS["verdict_of"]([Estimate(mean, 1.0) for mean in means]) == verdict


def row(method, baseline, graph):
    by_class = {"baseline": baseline, "graph": graph}
    means = {arm: {"mean": sum(values) / len(values)} for arm, values in by_class.items()}
    return {"method": method, "shot": 1, "by_class": by_class, **means}


def test_a_lead_is_paired_by_class_and_a_rival_has_only_its_own_graph():
    rows = [
        row("ours", [0, 0, 0], [13, 53, 93]),
        row("ProtoNet", [10, 50, 90], [99, 99, 99]),
        row("KGTN", [0, 0, 0], [11, 51, 91]),
    ]
    least = CLAIMS["least_leads"](rows, "ours", ["ProtoNet", "KGTN"], [1])
    assert least == {"over KGTN at 1 shot": Estimate(pytest.approx(2), pytest.approx(0))}
