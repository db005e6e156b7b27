"""How the classifier and the sampled loss grow with the graph."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from measure import Comparison, best_time, peak_megabytes

from fsgraph import GraphClassifier, GraphLoss, LabelGraph
from fsgraph.basics.runtime import choose_device
from fsgraph.graphs.kernels import ancestor_matrix

DIM = 384
EXAMPLES_PER_CLASS = 5
NOISE = 6  # of an example about its class, where the offset of one ancestor is 1

FIT_LARGE = f"""
import sys

sys.path.append({str(Path(__file__).parent)!r})
from scale import GraphClassifier, made_up_examples

GraphClassifier("wordnet").fit(*made_up_examples(20_000))
"""


def random_leaves(count: int) -> list[str]:
    """WordNet nouns that have no children."""
    nouns = LabelGraph.wordnet()
    parents = {parent for parent, _ in nouns.edges}
    leaves = sorted(set(nouns.nodes) - parents)
    return np.random.default_rng(0).permutation(leaves)[:count].tolist()


def made_up_examples(classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Features and labels for that many nouns. Each ancestor adds its own offset to its classes."""
    names = random_leaves(classes)
    graph = LabelGraph.wordnet(names)
    rng = np.random.default_rng(0)
    offsets = rng.standard_normal((len(graph.nodes), DIM), np.float32)
    ancestors = ancestor_matrix(graph.taxonomy, graph.index(names)).astype(np.float32)
    means = (ancestors @ offsets).repeat(EXAMPLES_PER_CLASS, axis=0)
    features = means + NOISE * rng.standard_normal(means.shape, np.float32)
    return features, np.repeat(names, EXAMPLES_PER_CLASS)


def fit_seconds(classes: int) -> float:
    model = GraphClassifier("wordnet")
    features, labels = made_up_examples(classes)
    return best_time(lambda: model.fit(features, labels), repeats=2).seconds


def classifier() -> Iterator[Comparison]:
    """Ten times the classes should take not much more than ten times as long."""
    small = fit_seconds(2000)
    large = fit_seconds(20_000)
    work = "GraphClassifier.fit on 20,000 classes"
    yield Comparison(work, against="2,000 classes", ours=large, theirs=small, within=15)

    peak = peak_megabytes(FIT_LARGE)
    work = "peak memory of that fit"
    yield Comparison(work, against="4 GB", ours=peak, theirs=4096, unit="MB", within=1)


def step_seconds(graph: LabelGraph) -> float:
    """The sampled loss and its gradient, with every second node as a class."""
    device = choose_device()
    classes = graph.nodes[::2]
    graph_loss = GraphLoss(graph, classes=classes, dim=DIM, estimator="sampled").to(device)
    weights = torch.randn(len(classes), DIM, device=device, requires_grad=True)

    def step() -> float:
        gradients = torch.autograd.grad(graph_loss(weights), [weights, graph_loss.others])
        return gradients[0][0, 0].item()  # reading a value waits for a GPU to finish

    return best_time(step, repeats=10).seconds


def loss() -> Iterator[Comparison]:
    """The time should grow no faster than the number of nodes."""
    whole = LabelGraph.wordnet()
    tenth = LabelGraph.wordnet(random_leaves(3600))  # with their ancestors, about a tenth
    yield Comparison(
        "sampled GraphLoss and its gradient, all nouns",
        against=f"{len(tenth.nodes):,} nouns",
        ours=step_seconds(whole),
        theirs=step_seconds(tenth),
        within=len(whole.nodes) / len(tenth.nodes),
    )
