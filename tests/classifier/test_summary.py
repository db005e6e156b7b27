from copy import copy
from dataclasses import replace

import numpy as np
import pytest

from fsgraph import GraphClassifier
from fsgraph.basics.intervals import Estimate


def in_one_line(classifier):
    return classifier.summary().replace("\n", " ")


@pytest.mark.parametrize(
    ("gain", "words"),
    [
        (Estimate(3, 2), "+3.0 ± 2.0 points: a clear gain"),
        (Estimate(-3, 2), "a loss"),
        (Estimate(1, 2), "no gain that can be told from chance"),
        (None, "too few examples to tell what it is worth"),
    ],
)
def test_the_summary_follows_the_gain(classifier, gain, words):
    changed = copy(classifier)
    report = replace(classifier.model_.report, graph_gain=gain)
    changed.model_ = replace(classifier.model_, report=report)
    assert words in in_one_line(changed)


def test_the_summary_without_a_graph_or_names(baseline):
    assert "No taxonomy" in in_one_line(baseline)
    assert "names were not used" in in_one_line(baseline)


def test_one_example_a_class_rates_the_names_and_nothing_else(catalogue):
    _, first = np.unique(catalogue.test.labels, return_index=True)
    train = catalogue.test[first]
    classifier = GraphClassifier(name_vectors=catalogue.name_vectors)
    classifier.fit(train.features, train.labels)
    assert classifier.estimated_accuracy_ is None
    assert "Too few examples could be held out" in in_one_line(classifier)
    assert "The names alone, with no example, would get" in in_one_line(classifier)
