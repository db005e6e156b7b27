"""Episodes, and plain versions of the objectives that share no code with the package."""

import numpy as np
import pytest
import torch
from torch.nn import functional as F

from fsgraph import Sampler, part


def plain_similarity(a, b, kind):
    if kind == "cosine":
        return F.normalize(a) @ F.normalize(b).T
    if kind == "inner":
        return a @ b.T
    return -(a[:, None] - b[None]).square().sum(-1)


class PlainGraph:
    """The graph loss and the anchors of a connected graph, from its edges."""

    def __init__(self, graph, kind="cosine", temperature=2.0, window=5):
        self.kind = kind
        self.temperature = temperature
        self.row = {node: row for row, node in enumerate(graph.nodes)}
        adjacency = torch.zeros(len(self.row), len(self.row))
        for parent, child in graph.edges:
            adjacency[self.row[parent], self.row[child]] = 1
            adjacency[self.row[child], self.row[parent]] = 1
        step = adjacency / adjacency.sum(1, keepdim=True)
        visits = sum(step.matrix_power(power) for power in range(1, window + 1))
        visits.fill_diagonal_(0)
        self.context = visits / visits.sum(1, keepdim=True)

    def rows(self, names):
        return [self.row[name] for name in names]

    def loss(self, vectors, rows, theta):
        """The summed loss of the nodes `rows`, when they have `vectors` and the others `theta`."""
        scores = plain_similarity(vectors, theta, self.kind) / self.temperature
        itself = torch.eye(len(theta), dtype=torch.bool)[rows]
        log_z = scores.masked_fill(itself, -torch.inf).logsumexp(1, keepdim=True)
        return (self.context[rows] * (log_z - scores)).sum()

    def penalty(self, form, theta, rows, anchors):
        if form == "anchored":
            return self.loss(theta[rows], rows, anchors)
        return self.loss(theta, list(range(len(theta))), theta)

    def anchors(self, names, vectors):
        base_rows = self.rows(names)
        free = [row for row in self.row.values() if row not in base_rows]
        theta = torch.zeros(len(self.row), vectors.shape[1])
        theta[base_rows] = vectors
        for _ in range(200):
            theta[free] = 0.999 * self.context[free] @ theta

        squared_length = vectors.square().sum(1).mean().item()
        rate = 0.1 * self.temperature * (squared_length if self.kind == "cosine" else 0.5)
        optimizer = torch.optim.SGD([theta.requires_grad_()], lr=rate, momentum=0.9)
        for _ in range(30):
            if self.kind == "cosine":
                theta.data[free] = squared_length**0.5 * F.normalize(theta.data[free])
            optimizer.zero_grad()
            self.penalty("joint", theta, None, None).backward()
            theta.grad[base_rows] = 0
            optimizer.step()
        return theta.detach()


@pytest.fixture(scope="session")
def similarities():
    return plain_similarity


@pytest.fixture(scope="session")
def plain_graph():
    return PlainGraph


@pytest.fixture(scope="session")
def graph(planted, tree):
    return tree.select(planted.classes)


@pytest.fixture(scope="session")
def base(planted):
    """Two base classes of each family. So few span only a part of the features' space."""
    everything = part(planted, "base")
    names = [f"c{number:02}" for number in range(48) if number % 8 < 2]
    return everything[np.isin(everything.labels, names)]


@pytest.fixture(scope="session")
def episodes(planted):
    """Two 5-way 2-shot episodes, with an unlabelled example of each class."""
    sampler = Sampler(planted.labels, planted.split == "novel")
    plan = sampler.draw(way=5, shot=2, queries=2, unlabelled=1, episodes=2, seed=0)
    return plan.gather(planted.features)


@pytest.fixture(scope="session")
def by_class(base, episodes):
    """For each episode, the labelled examples of its classes and then those of the base classes."""
    base_examples = {name: base.features[base.labels == name] for name in base.classes}
    tasks = []
    for support, labels, classes in zip(
        episodes.support, episodes.support_labels, episodes.classes
    ):
        names = [episodes.names[position] for position in classes]
        novel_examples = {name: support[labels == label] for label, name in enumerate(names)}
        tasks.append(novel_examples | base_examples)
    return tasks
