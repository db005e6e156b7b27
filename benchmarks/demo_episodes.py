"""Episodes of the demo features, and our answers to them."""

from dataclasses import dataclass, replace
from typing import Self

import torch

from fsgraph import FeatureSet, LabelGraph
from fsgraph.analysis.answers import accuracy, prepared
from fsgraph.data.episodes import Plan, Sampler
from fsgraph.data.features import part
from fsgraph.learners.contract import Learner

DEMO = "demo/mini-imagenet.npz"
DIM = 384  # of the demo's features, only the first are used
FINE_TUNING_STEPS = 50  # on both sides


@dataclass(frozen=True)
class Demo:
    """The demo features, as each side takes them."""

    data: FeatureSet
    graph: LabelGraph
    preprocessed: torch.Tensor  # EasyFSL gets our preprocessing, outside its timing

    @classmethod
    def on(cls, device: str) -> Self:
        """With the features on `device`."""
        demo = FeatureSet.load(DEMO)
        data = replace(demo, features=demo.features[:, :DIM].contiguous().to(device))
        centre = part(data, "base").features.mean(0)
        preprocessed = torch.nn.functional.normalize(data.features - centre)
        return cls(data, LabelGraph.wordnet(data.classes), preprocessed)

    def plan(self, *, shot: int, episodes: int) -> Plan:
        """5-way episodes of the novel classes."""
        sampler = Sampler(self.data.labels, self.data.split == "novel")
        return sampler.draw(way=5, shot=shot, queries=15, episodes=episodes, seed=0)


def our_accuracy(learner: Learner, data: FeatureSet, graph: LabelGraph | None, plan: Plan) -> float:
    """The one-off preparation is done here, so that it is timed too."""
    ready = prepared(learner, part(data, "base"), graph, val=part(data, "val"))
    return accuracy(ready, data.features, plan)
