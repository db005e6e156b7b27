from dataclasses import dataclass

import torch

from fsgraph.analysis.search import search
from fsgraph.experiments.running.bench import Bench
from fsgraph.experiments.running.stages import Runner
from fsgraph.experiments.running.tuning import Method
from fsgraph.experiments.shen.many_classes import features_for, tuned_tables
from fsgraph.learners.baselines.centroid import Centroid


@dataclass
class TwoFaced(Centroid):
    """`blind` knows nothing, but ranks the base classes last. `sharp` ranks them first."""

    kind: str

    def all_scores(self, episodes):
        own = self(episodes)
        base = torch.full((*own.shape[:2], 8), 100.0)
        if self.kind == "blind":
            return torch.cat([torch.zeros_like(own), -base], -1)
        return torch.cat([own, base], -1)


def test_each_ranking_has_its_own_search(tmp_path, monkeypatch):
    def whole_grid(bench, make, grid, judge):
        return search(make, grid, judge)

    monkeypatch.setattr("fsgraph.experiments.shen.many_classes.choose", whole_grid)
    bench = Bench(scale="smoke", work=tmp_path)
    features = Runner(bench).fill(features_for(bench, "novel"))
    method = Method("two-faced", features, TwoFaced, {"kind": ["blind", "sharp"]})
    tables = tuned_tables(bench, method, features, shot=1, rankings=("novel", "all"))
    (among_novel,) = tables["top-5 among novel"]
    (among_all,) = tables["top-5 among all"]

    assert among_novel["search"]["baseline"].chosen == {"kind": "sharp"}
    assert among_all["search"]["baseline"].chosen == {"kind": "blind"}
    assert among_novel["baseline"].mean > among_all["baseline"].mean > 0
