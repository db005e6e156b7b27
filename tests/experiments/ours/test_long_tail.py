from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from fsgraph.basics.intervals import Estimate
from fsgraph.experiments.ours.long_tail import deal_tail, summary_row


def test_a_tail_has_its_counts_and_no_example_in_two_sets(planted):
    numbered = replace(planted, ids=np.arange(len(planted)).astype(str))
    tail = deal_tail(numbered, 10, np.random.default_rng(0))
    assert Counter(tail.train.labels) == tail.counts
    assert set(Counter(tail.tuning.labels).values()) == {5}
    assert set(Counter(tail.test.labels).values()) == {25}

    dealt = [*tail.train.ids, *tail.tuning.ids, *tail.test.ids]
    assert len(set(dealt)) == len(dealt)


def test_the_lead_is_taken_within_each_draw():
    """The draws differ by 30 points, and the graph leads by 2 in both."""
    accuracies = dict.fromkeys(["all", "one", "five", "many"], (10, 12, 40, 42))
    scores = pd.DataFrame({"method": ["no graph", "graph"] * 2, "ece": None, **accuracies})
    row = summary_row(scores, "no graph")
    assert row["all"].mean == 25
    assert row["graph_ahead_all"] == Estimate(mean=2, ci95=0)
