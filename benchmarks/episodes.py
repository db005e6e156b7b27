"""Episodes against EasyFSL, which is given the very same ones, and memory against the number of episodes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import torch
from easyfsl.methods import Finetune, PrototypicalNetworks
from measure import Row, best_time, peak_megabytes, row

from fsgraph import FeatureSet, LabelGraph
from fsgraph.analysis.evaluate import accuracy, prepared
from fsgraph.basics.runtime import choose_device
from fsgraph.data.episodes import Plan, Sampler
from fsgraph.data.features import part
from fsgraph.learners.catalog import make_learner

DEMO = "demo/mini-imagenet.npz"


def ours(learner: Any, data: FeatureSet, graph: LabelGraph | None, plan: Plan) -> float:
    """Accuracy, with the one-off preparation inside the timing."""
    ready = prepared(learner, part(data, "base"), graph, val=part(data, "val"))
    return accuracy(ready, data.features, plan)


def theirs(method: Any, features: torch.Tensor, plan: Plan) -> float:
    """Accuracy, by the loop that EasyFSL's own `evaluate` runs."""
    right, columns = 0, (plan.support_rows, plan.support_truth, plan.query_rows, plan.query_labels)
    with torch.no_grad():
        for support, labels, query, truth in zip(
            *(column.to(features.device) for column in columns)
        ):
            method.process_support_set(features[support], labels)
            right += (method(features[query]).argmax(1) == truth).sum().item()
    return 100 * right / plan.query_labels.numel()


def episodes() -> Iterator[Row]:
    data = FeatureSet.load(DEMO)
    data = replace(data, features=data.features[:, :384].contiguous().to(choose_device()))
    graph, sampler = LabelGraph.wordnet(data.classes), Sampler(data.labels, data.split == "novel")
    # EasyFSL gets our preprocessing, done beforehand and outside its timing.
    unit = torch.nn.functional.normalize(data.features - part(data, "base").features.mean(0))
    cosine = replace(make_learner("cosine"), steps=50)  # type: ignore[type-var]
    for shot in (1, 5):
        plan = sampler.draw(way=5, shot=shot, queries=15, episodes=600, seed=0)
        slow, reference = best_time(partial(theirs, Finetune(fine_tuning_steps=50), unit, plan), 2)
        for name, g, target in (("no graph", None, 30), ("anchored graph loss", graph, 5)):
            fast, right = best_time(partial(ours, cosine, data, g, plan))
            work = f"600 episodes of fine-tuning, {shot}-shot, {name}"
            yield row(
                work, "EasyFSL Finetune", fast, slow, faster=target, accuracy=[right, reference]
            )
    plan = sampler.draw(way=5, shot=1, queries=15, episodes=10_000, seed=0)
    slow, reference = best_time(partial(theirs, PrototypicalNetworks(), unit, plan))
    fast, right = best_time(partial(ours, make_learner("prior"), data, graph, plan))
    work = "10,000 episodes of the prior"
    yield row(
        work, "EasyFSL PrototypicalNetworks", fast, slow, faster=1, accuracy=[right, reference]
    )


def memory() -> Iterator[Row]:
    for learner in ("prior", "cosine"):
        script = f"import fsgraph as f; f.evaluate(f.FeatureSet.load({DEMO!r}), learner={learner!r}, graph='wordnet'"
        many, few = (
            peak_megabytes(f"{script}, episodes={n}, progress=False)") for n in (6000, 600)
        )
        yield row(
            f"peak memory of 6,000 episodes, {learner}", "600 episodes", many, few, "MB", within=1.2
        )
