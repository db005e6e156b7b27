"""How the sampled loss grows with the graph."""

from collections.abc import Iterator

import numpy as np
import torch
from measure import Comparison, best_time

from fsgraph import GraphLoss, LabelGraph
from fsgraph.basics.runtime import choose_device

DIM = 384


def random_leaves(count: int) -> list[str]:
    """WordNet nouns that have no children."""
    nouns = LabelGraph.wordnet()
    parents = {parent for parent, _ in nouns.edges}
    leaves = sorted(set(nouns.nodes) - parents)
    return np.random.default_rng(0).permutation(leaves)[:count].tolist()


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
