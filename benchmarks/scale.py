"""How the classifier and the sampled loss grow with the graph."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from measure import Row, best_time, peak_megabytes, row

from fsgraph import GraphClassifier, GraphLoss, LabelGraph
from fsgraph.basics.runtime import choose_device
from fsgraph.graphs.kernels import ancestor_matrix


def leaves(count: int) -> list[str]:
    nouns = LabelGraph.wordnet()
    found = sorted(set(nouns.nodes) - {parent for parent, _ in nouns.edges})
    return np.random.default_rng(0).permutation(found)[:count].tolist()


def examples(count: int) -> tuple[np.ndarray, np.ndarray]:
    """Five examples of each of `count` nouns. Every ancestor adds a random offset to its classes."""
    graph, rng = LabelGraph.wordnet(names := leaves(count)), np.random.default_rng(0)
    offsets = rng.standard_normal((len(graph.nodes), 384), np.float32)
    x = (ancestor_matrix(graph.taxonomy, graph.index(names)).astype(np.float32) @ offsets).repeat(
        5, 0
    )
    return x + 6 * rng.standard_normal(x.shape, np.float32), np.repeat(names, 5)


def classifier() -> Iterator[Row]:
    small, large = (
        best_time(partial(GraphClassifier("wordnet").fit, *examples(n)), 2)[0]
        for n in (2000, 20_000)
    )
    yield row("GraphClassifier.fit on 20,000 classes", "2,000 classes", large, small, within=15)
    script = f"import sys; sys.path.append({str(Path(__file__).parent)!r}); import scale as s"
    peak = peak_megabytes(f"{script}; s.GraphClassifier('wordnet').fit(*s.examples(20_000))")
    yield row("peak memory of that fit", "4 GB", peak, 4096, "MB", within=1)


def loss() -> Iterator[Row]:
    def step(graph: LabelGraph) -> float:
        classes = graph.nodes[::2]
        penalty = GraphLoss(graph, classes=classes, dim=384, estimator="sampled").to(
            choose_device()
        )
        weights = torch.randn(len(classes), 384, device=choose_device(), requires_grad=True)
        return best_time(
            lambda: torch.autograd.grad(penalty(weights), [weights, penalty.others])[0][
                0, 0
            ].item(),
            10,
        )[0]

    whole, tenth = LabelGraph.wordnet(), LabelGraph.wordnet(leaves(3600))
    against, linear = f"{len(tenth.nodes):,} nouns", len(whole.nodes) / len(tenth.nodes)
    yield row(
        "sampled GraphLoss and its gradient, all nouns",
        against,
        step(whole),
        step(tenth),
        within=linear,
    )
