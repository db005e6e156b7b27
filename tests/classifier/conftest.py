import numpy as np
import pytest

from fsgraph import GraphClassifier
from fsgraph.data.planted import planted_catalogue


@pytest.fixture(scope="session")
def rank(planted):
    """Each planted example's place in its class."""
    return np.arange(len(planted)) % 40


@pytest.fixture(scope="session")
def train(planted, rank):
    """Twenty examples of each base class, and one of each other class."""
    return planted[rank < np.where(planted.split == "base", 20, 1)]


@pytest.fixture(scope="session")
def held_out(planted, rank):
    """Twenty more of every class."""
    return planted[rank >= 20]


@pytest.fixture(scope="session")
def classifier(train, tree):
    """For `held_out`, whose classes are equally frequent. A test must copy it to change it."""
    return GraphClassifier(tree, class_prior="equal").fit(train.features, train.labels)


@pytest.fixture(scope="session")
def baseline(train):
    """The same without the graph."""
    return GraphClassifier(class_prior="equal").fit(train.features, train.labels)


@pytest.fixture(scope="session")
def catalogue():
    """A long tail of 36 classes with names."""
    return planted_catalogue(150, families=6, test_rows=600)
